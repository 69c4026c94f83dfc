#include "rank/tunnel.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "rank/channel.h"
#include "rank/relay.h"

enum { INPUT_BYTES = 65536, WINDOW_BYTES = 512 * 1024 };

static int ends[HPCR_TUNNELS] = {-1, -1, -1};
static long credit = WINDOW_BYTES;
static unsigned char input[INPUT_BYTES];
static size_t input_length;
static size_t input_written;

int hpcr_tunnel_open(int stream) {
  int pair[2];
  if (stream == STDIN_FILENO ? pipe2(pair, O_CLOEXEC)
                             : socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
    return -1;
  ends[stream] = pair[1];
  fcntl(pair[1], F_SETFL, O_NONBLOCK);
  return pair[0];
}

static int value_of(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

void hpcr_tunnel_take_input(const char *hex) {
  input_length = input_written = 0;
  if (!hex) {
    close(ends[STDIN_FILENO]);
    ends[STDIN_FILENO] = -1;
  }
  for (; hex && hex[0] && hex[1] && input_length < INPUT_BYTES; hex += 2)
    input[input_length++] = (unsigned char)(value_of(hex[0]) << 4 | value_of(hex[1]));
}

static void write_input(void) {
  const ssize_t written =
      write(ends[STDIN_FILENO], input + input_written, input_length - input_written);
  if (written > 0) input_written += (size_t)written;
  if (input_written == input_length) hpcr_message_send(hpcr_message_begin("more"));
}

static void write_base64(FILE *out, const unsigned char *bytes, size_t length) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint32_t bits = 0;
  int held = 0;
  for (size_t i = 0; i < length; i++) {
    bits = bits << 8 | bytes[i];
    for (held += 8; held >= 6; held -= 6) putc_unlocked(digits[bits >> (held - 6) & 63], out);
  }
  if (held) putc_unlocked(digits[bits << (6 - held) & 63], out);
}

/* Joins the writes that wait. Returns whether there was one. */
static bool send_output(int stream) {
  static unsigned char bytes[2 * HPCR_RELAY_BYTES];
  size_t length = 0;
  for (ssize_t got = 1; got > 0 && length<HPCR_RELAY_BYTES; length += got> 0 ? (size_t)got : 0)
    got = read(ends[stream], bytes + length, HPCR_RELAY_BYTES);
  if (length == 0) return false;
  FILE *message = hpcr_message_begin("output");
  fprintf(message, ",\"fd\":%d,\"base64\":\"", stream);
  write_base64(message, bytes, length);
  fputc('"', message);
  hpcr_message_send(message);
  credit -= (long)length;
  return true;
}

void hpcr_tunnel_credit(int bytes) { credit += bytes; }

void hpcr_tunnel_watch(struct pollfd watches[HPCR_TUNNELS]) {
  watches[STDIN_FILENO] =
      (struct pollfd){input_written < input_length ? ends[STDIN_FILENO] : -1, POLLOUT, 0};
  for (int stream = STDOUT_FILENO; stream < HPCR_TUNNELS; stream++)
    watches[stream] = (struct pollfd){credit > 0 ? ends[stream] : -1, POLLIN, 0};
}

void hpcr_tunnel_serve(const struct pollfd watches[HPCR_TUNNELS]) {
  if (watches[STDIN_FILENO].revents) write_input();
  for (int stream = STDOUT_FILENO; stream < HPCR_TUNNELS; stream++) {
    if (watches[stream].revents) send_output(stream);
  }
}

void hpcr_tunnel_flush(void) {
  for (int stream = STDOUT_FILENO; stream < HPCR_TUNNELS; stream++) {
    while (ends[stream] >= 0 && send_output(stream)) continue;
  }
}
