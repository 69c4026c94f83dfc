// The series' colours follow Okabe and Ito's, which stay apart for colour-blind readers.
export const STYLE = `
:root {
  color-scheme: light;
  --page: #fff; --card: #f5f6f8; --line: #dcdfe4; --ink: #1b1f27; --soft: #596170;
  --muted: #8a93a2; --idle: #ccd2db; --link: #0b62ad; --bad: #c0331f; --bad-card: #fdf1ee;
  --c0: #0072b2; --c1: #e69f00; --c2: #009e73; --c3: #cc79a7;
  --c4: #56b4e9; --c5: #d55e00; --c6: #6f4fb3; --c7: #7d7414;
  --heat0: #b4d4ec; --heat1: #78b0db; --heat2: #3f88c2; --heat3: #175d9c; --heat4: #0a3263;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #14171c; --card: #1e222a; --line: #323844; --ink: #e4e7ec; --soft: #a0a8b6;
    --muted: #8a93a2; --idle: #424a58; --link: #74b9f2; --bad: #ff8573; --bad-card: #301d1b;
    --c0: #3d9be0; --c2: #22b88c; --c4: #a5dcf7; --c5: #ee7a2c; --c6: #a388e6; --c7: #d8cc4a;
    --heat0: #24476b; --heat1: #2c6aa0; --heat2: #4394cf; --heat3: #80c0ec; --heat4: #cfeaff;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 80rem; margin: 0 auto; padding: 1.5rem 1rem 3rem;
  background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0 0 .5rem; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2.5rem 0 1rem; padding-bottom: .3rem; border-bottom: 2px solid var(--line); font-size: 1.25rem; }
h3 { margin: 2rem 0 .5rem; font-size: 1.05rem; }
h2 + h3 { margin-top: 1rem; }
a { color: var(--link); }
nav { margin-bottom: 1rem; font-size: .85rem; }
.brand, .note, dt, summary { color: var(--soft); font-size: .85rem; }
.brand { margin: 0; }
.note { margin: .4rem 0; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .1rem 1rem; align-items: baseline; }
dd { margin: 0; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: .6rem; }
.tiles div, .advice, .alert { padding: .6rem .9rem; border-radius: 6px; background: var(--card); }
.tiles dd { font-size: 1.35rem; font-weight: 600; }
.tiles small { display: block; font-weight: 400; }
.advice { margin: 0; padding-left: 2.2rem; }
.advice li + li { margin-top: .4rem; }
.alert { border-left: 4px solid var(--bad); background: var(--bad-card); }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr)); gap: 0 1.5rem; }
figure { min-width: 0; margin: 1rem 0; }
figcaption { font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 0 .9rem; margin: .2rem 0 .4rem; padding: 0; font-size: .8rem; }
.legend li { display: flex; align-items: center; gap: .3rem; }
.legend svg { flex: none; }
.chart { display: block; width: 100%; max-width: 30rem; height: auto; overflow: visible; color: var(--soft); font-size: 12px; }
.patterns { position: absolute; width: 0; height: 0; }
.scroll { overflow-x: auto; }
table { min-width: 100%; border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .5rem; border-bottom: 1px solid var(--line); text-align: right; vertical-align: top; white-space: nowrap; }
th { color: var(--soft); font-weight: 600; }
tbody tr:hover { background: var(--card); }
.name, .prose { text-align: left; }
.prose { white-space: normal; min-width: 7rem; }
small { color: var(--soft); font-size: .75rem; }
.bar { width: 5rem; height: .65rem; margin-left: .5rem; background: var(--card); }
.bars { margin: .4rem 0; padding: 0; list-style: none; font-size: .85rem; }
.bars .bar { display: block; width: 100%; height: 1rem; margin: .1rem 0 .5rem; }
summary { padding: .3rem 0; cursor: pointer; }
@media (max-width: 30rem) {
  h1 { font-size: 1.3rem; }
  .bar { width: 2.5rem; }
}
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; }
  :root { font-size: 12px; }
  nav, details:not([open]) { display: none; }
  figure, tr, .tiles, .advice { break-inside: avoid; }
  h2, h3, h2 + .note, h3 + .note { break-after: avoid; }
  .figures { grid-template-columns: 1fr 1fr; }
  .bar { width: 3rem; }
  .scroll { overflow: visible; }
}
`;
