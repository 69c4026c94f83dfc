#include "rank/positions.h"

#include <inttypes.h>

#include "rank/channel.h"
#include "rank/ledgers.h"

static void write_partner(FILE *out, const char *name, hpcr_partner partner) {
  if (partner.rank <= HPCR_NOBODY) return;
  fprintf(out, ",\"%s\":{\"rank\":", name);
  if (partner.rank >= 0) {
    fprintf(out, "%d", partner.rank);
  } else {
    fputs(partner.rank == HPCR_ANYONE ? "\"any\"" : "null", out);
  }
  if (partner.tag >= 0) {
    fprintf(out, ",\"tag\":%d}", partner.tag);
  } else {
    fputs(",\"tag\":\"any\"}", out);
  }
}

static void write_partners(FILE *out, const hpcr_call_facts *call) {
  if (call->details & HPCR_HAS_TO) write_partner(out, "to", call->to);
  if (call->details & HPCR_HAS_FROM) write_partner(out, "from", call->from);
}

static void write_origins(FILE *out, const hpcr_ledger *ledger) {
  const char *separator = "";
  fputs(",\"origins\":[", out);
  for (int i = 0; i < ledger->position.call.requests && i < HPCR_AWAITED_KEPT; i++) {
    const uint64_t request = ledger->position.awaited[i];
    const hpcr_call_facts *note = &ledger->request_notes[hpcr_request_note_index(request)];
    if (!request || note->request != request || note->function >= HPCR_FUNCTION_COUNT) continue;
    fprintf(out, "%s{\"function\":\"%s\"", separator, hpcr_function_name(note->function));
    write_partners(out, note);
    fputc('}', out);
    separator = ",";
  }
  fputc(']', out);
}

static void write_thread(FILE *out, const hpcr_entry *entry, const hpcr_ledger *ledger) {
  const hpcr_position *position = &ledger->position;
  const hpcr_function function = position->call.function;
  const bool is_inside = position->frame != 0;
  fprintf(out, "{\"ns\":%" PRIu64, hpcr_lived_since(entry, position->seen_ns));
  hpcr_message_text(out, "function", hpcr_function_name(function), SIZE_MAX);
  hpcr_message_flag(out, "isInside", is_inside);
  if (!entry->profile.was_paused)
    fprintf(out, ",\"call\":%" PRIu64, hpcr_function_tally(ledger, function).calls + is_inside);
  if (position->call.details & HPCR_HAS_REQUESTS) {
    fprintf(out, ",\"requests\":%d", position->call.requests);
    /* With several threads, another may have been given a handle that this one's notes still have.
     */
    if (!entry->profile.ledgers[1]) write_origins(out, ledger);
  } else {
    write_partners(out, &position->call);
  }
  fputc('}', out);
}

void hpcr_write_threads(FILE *message, int board_fd, const hpcr_entry *entry) {
  const char *separator = "";
  fputs(",\"threads\":[", message);
  for (size_t number = 0; number < HPCR_MOST_LEDGERS; number++) {
    const hpcr_ledger *ledger = hpcr_read_ledger(board_fd, entry, number);
    if (!ledger || !ledger->position.seen_ns ||
        ledger->position.call.function >= HPCR_FUNCTION_COUNT)
      continue;
    fputs(separator, message);
    write_thread(message, entry, ledger);
    separator = ",";
  }
  fputc(']', message);
  hpcr_message_flag(message, "hasMoreThreads", entry->profile.ledgers[HPCR_MOST_LEDGERS - 1] != 0);
}
