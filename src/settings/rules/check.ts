// Checks a HAN or tuned rules file for what a given Open MPI would drop or misread.
import { decodeText } from '../../base/user-file.ts';
import type { Finding } from '../findings.ts';
import { looksLikeCollRules } from '../selection/shape.ts';
import { decodeRules } from './encoding.ts';
import { checkHan } from './han.ts';
import { guessRulesKind, isJson, type RulesKind } from './kind.ts';
import { type Release, releaseOf } from './release.ts';
import { checkTuned, readTuned } from './tuned.ts';

export { guessRulesKind, type RulesKind };

export const LARGEST_RULES_FILE = 1024 * 1024;

const FORMATS = {
  han: { check: checkHan, data: /\w+/g, parameter: 'coll_han_dynamic_rules_filename' },
  tuned: { check: checkTuned, data: /-?\d\w*/g, parameter: 'coll_tuned_dynamic_rules_filename' },
};

function judgeJson(kind: RulesKind, release: Release): Finding {
  if (kind === 'tuned' && release.atLeast('6')) {
    const message = `hpcrun does not check JSON rules; run with mca.coll_base_verbose=1 to see what ${release.name} makes of them`;
    return { severity: 'warning', line: 1, message };
  }
  const why = kind === 'tuned' ? 'JSON rules need Open MPI 6' : 'HAN reads no JSON';
  const message = `${why}: ${release.name} picks out the digits as if this were a classic file, and ignores or misreads it; write the rules in the classic format`;
  return { severity: 'error', line: 1, message };
}

function hasError(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** In the order of their lines. */
export function checkRules(kind: RulesKind, bytes: Buffer, openMpiVersion: string): Finding[] {
  const release = releaseOf(openMpiVersion);
  if (looksLikeCollRules(decodeText(bytes))) {
    const message = `these are hpcrun's own rules, which ${release.name} cannot read; name the file in coll.rules`;
    return [{ severity: 'error', line: 1, message }];
  }
  const { check, data } = FORMATS[kind];
  const { text, findings } = decodeRules(bytes, data, release);
  if (text === undefined) return findings;
  if (isJson(text)) return [judgeJson(kind, release)];
  const found = check(text, release);
  const other = kind === 'han' ? 'tuned' : 'han';
  if (
    hasError(found) &&
    guessRulesKind(text) === other &&
    !hasError(FORMATS[other].check(text, release))
  ) {
    const message = `these are rules for ${other}, which ${release.name} misreads or ignores as rules for ${kind}; name the file in ${FORMATS[other].parameter}`;
    return [{ severity: 'error', line: 1, message }];
  }
  return [...findings, ...found].toSorted((a, b) => a.line - b.line);
}

/** The collectives whose algorithm a tuned file chooses; none if it has errors. */
export function collectivesRuled(bytes: Buffer, openMpiVersion: string): string[] {
  const { findings, ruled } = readTuned(decodeText(bytes), releaseOf(openMpiVersion));
  return hasError(findings) ? [] : ruled;
}
