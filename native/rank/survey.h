/* What hpcrun asks about a host before the launch; src/launch/keeper-messages.ts has the fields. */
#ifndef HPCR_RANK_SURVEY_H
#define HPCR_RANK_SURVEY_H

/* `access_mode` is that of access(2). */
void hpcr_send_file_facts(const char *path, int access_mode);

void hpcr_send_host_facts(void);

#endif
