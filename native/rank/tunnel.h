/* The streams of a remote keeper's ranks, through its line to hpcrun. Launchers cut a remote rank's
 * input short and hoard its output. Each direction waits for the other end's leave, so that orders
 * and reports never queue behind data. */
#ifndef HPCR_RANK_TUNNEL_H
#define HPCR_RANK_TUNNEL_H

#include <poll.h>

enum { HPCR_TUNNELS = 3 };

/* For stdin, stdout or stderr: the end that the ranks' side uses, or -1. An output keeps each write
 * whole. */
int hpcr_tunnel_open(int stream);

/* A piece of input in hexadecimal, after which hpcrun waits for `more`; NULL for its end. */
void hpcr_tunnel_take_input(const char *hex);

/* hpcrun has got rid of so many bytes of output. */
void hpcr_tunnel_credit(int bytes);

void hpcr_tunnel_watch(struct pollfd watches[HPCR_TUNNELS]);
void hpcr_tunnel_serve(const struct pollfd watches[HPCR_TUNNELS]);

/* At the job's end: sends the output that there is, without waiting for leave. */
void hpcr_tunnel_flush(void);

#endif
