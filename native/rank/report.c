#include "rank/report.h"

#include <inttypes.h>
#include <sys/wait.h>

/* The program can scribble on the board, so no text is trusted to end and no number to be sane. */
static void write_text(FILE *out, const char *name, const char *text, size_t capacity) {
  fprintf(out, "\"%s\":\"", name);
  for (size_t i = 0; i < capacity && text[i]; i++) {
    const unsigned char byte = (unsigned char)text[i];
    if (byte < ' ' || byte == '"' || byte == '\\') {
      fprintf(out, "\\u%04x", byte);
    } else {
      fputc(byte, out);
    }
  }
  fputs("\",", out);
}

static void write_tallies(FILE *out, const char *function,
                          const hpcr_tally tallies[HPCR_PATH_COUNT]) {
  const char *separator = "";
  for (hpcr_path path = HPCR_PATH_TINY; path < HPCR_PATH_COUNT; path++) {
    const hpcr_tally *tally = &tallies[path];
    if (tally->calls == 0) continue;
    fprintf(out,
            "%s{\"name\":\"%s\",\"path\":\"%s\",\"accelerated\":%s,\"count\":%" PRIu64
            ",\"bytes\":%" PRIu64 ",\"ns\":%" PRIu64 "}",
            separator, function, hpcr_path_name(path), hpcr_path_is_ours(path) ? "true" : "false",
            (uint64_t)tally->calls, (uint64_t)tally->bytes, (uint64_t)tally->ns);
    separator = ",";
  }
}

static void write_entry(FILE *out, const hpcr_entry *entry, uint64_t stopped_ns) {
  static const char *const phases[] = {"before_mpi", "in_init", "in_mpi", "finalized"};
  const uint64_t ended_ns = entry->ended_ns;
  const int status = entry->wait_status;
  const bool told_to_stop = entry->told_to_stop || (stopped_ns && ended_ns > stopped_ns);
  fprintf(out, "{\"phase\":\"%s\",\"toldToStop\":%s,\"worldSize\":%d,\"mpiNs\":%" PRIu64 ",",
          phases[entry->phase & 3], told_to_stop ? "true" : "false", entry->world_size,
          (uint64_t)entry->mpi_ns);
  fprintf(out, "\"started\":%s,", entry->pid ? "true" : "false");
  if (ended_ns) {
    fprintf(out, "\"end\":{\"ns\":%" PRIu64 ",\"code\":%d,\"signal\":%d},", ended_ns,
            WIFEXITED(status) ? WEXITSTATUS(status) : 0,
            WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  }
  if (entry->aborted_ns) {
    fprintf(out, "\"abort\":{\"ns\":%" PRIu64 ",\"code\":%d},", (uint64_t)entry->aborted_ns,
            entry->abort_code);
  }
  write_text(out, "simd", entry->simd, sizeof entry->simd);
  write_text(out, "refusal", entry->refusal, sizeof entry->refusal);
  fputs("\"tallies\":[", out);
  write_tallies(out, "MPI_Allreduce", entry->counters.allreduce);
  fputs("]}", out);
}

void hpcr_write_report(FILE *out, const hpcr_board *board, int launcher_status,
                       uint64_t stopped_ns) {
  fprintf(out, "{\"launcherStatus\":%d,\"ranks\":[", launcher_status);
  for (int rank = 0; rank < board->ranks; rank++) {
    if (rank) fputc(',', out);
    write_entry(out, &board->entries[rank], stopped_ns);
  }
  fputs("]}\n", out);
}
