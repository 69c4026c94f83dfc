// The NAME=VALUE words after a rule's algorithm.
import { chooseFrom } from '../../base/choices.ts';
import { Refusal } from '../../base/errors.ts';
import { parseSize, shortened } from '../../base/units.ts';
import { ALGORITHMS, HOST } from '../collectives.ts';
import { HAN_WAYS, HAN_COLLECTIVES } from './han-ways.ts';
import type { Rule, Way } from './rule.ts';
import { tunedWays } from './tuned-ways.ts';

const NAMES = ['segment', 'leaders', 'tuned', 'han'] as const;
const SEGMENTS = { least: 1024, most: 64 * 1024 ** 2 };

type Subject = Pick<Rule, 'collective' | 'level' | 'algorithm'>;

export function isOption(word: string): boolean {
  return word.includes('=');
}

function demand(holds: boolean, message: string): void {
  if (!holds) throw new Refusal(message);
}

function readOption(name: (typeof NAMES)[number], text: string, subject: Subject): Partial<Way> {
  const { collective, level, algorithm } = subject;
  if (name === 'segment') {
    const segment = parseSize(text);
    demand(segment >= SEGMENTS.least && segment <= SEGMENTS.most, 'segment= takes 1K to 64M');
    return { segment };
  }
  if (name === 'leaders') {
    const hasLeaders = algorithm === 'hierarchical' || algorithm === 'lanes';
    demand(hasLeaders, 'leaders= goes with hierarchical or lanes');
    const choices = [...ALGORITHMS[collective].leaders, HOST];
    return { leaders: chooseFrom(`leaders algorithm of ${collective}`, text, choices) };
  }
  demand(algorithm === HOST, `${name}= goes with the algorithm host`);
  if (name === 'tuned') {
    const ways = tunedWays(collective);
    demand(
      ways.length > 0,
      `tuned= is not for ${collective}, where Open MPI's ranks could choose differently and give wrong results; write host alone`,
    );
    return { tuned: chooseFrom(`tuned= for ${collective}`, text, ways) };
  }
  demand(
    level === 'comm' && HAN_COLLECTIVES.includes(collective),
    `han= is for ${HAN_COLLECTIVES.join(', ')} at the level comm`,
  );
  return { han: chooseFrom('han=', text, HAN_WAYS) };
}

export function readOptions(words: readonly string[], subject: Subject): Way {
  const way: Way = { algorithm: subject.algorithm };
  for (const word of words) {
    const equals = word.indexOf('=');
    const name = chooseFrom('option', shortened(word.slice(0, equals)), NAMES);
    demand(way[name] === undefined, `${name}= is given twice`);
    Object.assign(way, readOption(name, shortened(word.slice(equals + 1)), subject));
  }
  demand(!(way.han && way.tuned), 'a call goes to tuned or to HAN; keep one of tuned= and han=');
  const hasSegments = way.han ? way.han === 'pipelined' : way.algorithm !== HOST;
  demand(
    way.segment === undefined || (subject.level === 'comm' && hasSegments),
    'segment= goes with hierarchical, lanes, tree or han=pipelined, at the level comm',
  );
  return way;
}
