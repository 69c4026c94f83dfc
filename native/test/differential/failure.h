/* A failed check, a crash and a hang all say which call it was, and how to run it again. */
#ifndef HPCR_TEST_DIFFERENTIAL_FAILURE_H
#define HPCR_TEST_DIFFERENTIAL_FAILURE_H

typedef struct {
  char text[1024];
} note;

__attribute__((format(printf, 2, 3))) void note_add(note *to, const char *format, ...);

/* After MPI_Init, whose own signal handlers then run second. */
void failure_watch(void);
void failure_enter_case(unsigned long seed, unsigned long number);
/* Both must outlive the step; `call` may be NULL. */
void failure_enter_step(const char *step, const note *call);
__attribute__((format(printf, 1, 2), noreturn)) void fail(const char *format, ...);

#define EXPECT(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

#endif
