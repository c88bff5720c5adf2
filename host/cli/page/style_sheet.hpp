#pragma once

#include <string_view>

namespace heatbath::cli {

/// The curves take Okabe and Ito's colours, which stay distinct to colour-blind readers.
inline constexpr std::string_view kStyleSheet = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1c2128; --muted: #57606a; --rule: #d4d9df;
  --grid: #eceef1; --warning: #fff4dc;
  --colour0: #0072b2; --colour1: #d55e00; --colour2: #009e73; --colour3: #cc79a7;
  --colour4: #e69f00; --colour5: #56b4e9; --colour6: var(--ink);
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --card: #1a1f25; --ink: #e4e8ed; --muted: #9ca6b1; --rule: #363e48;
    --grid: #262c34; --warning: #33290f;
    --colour0: #56b4e9; --colour1: #e69f00; --colour4: #d55e00; --colour5: #0072b2;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 76rem; margin: 0 auto; padding: 2rem clamp(.75rem, 3vw, 2rem) 3rem;
  background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
}
h1 { margin: 0 0 1rem; font-size: 1.7rem; line-height: 1.2; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem; }
p { max-width: 48rem; margin: .75rem 0; white-space: pre-line; }
.warning {
  padding: .6rem .9rem; border-left: 4px solid #e69f00; border-radius: 4px;
  background: var(--warning);
}
.table, figure { border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }

.table { width: fit-content; max-width: 100%; margin: 1rem 0; overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; }
th, td { padding: .4rem .7rem; text-align: left; vertical-align: top; white-space: nowrap; }
th { border-bottom: 1px solid var(--rule); color: var(--muted); font-weight: 600; }
tr + tr td { border-top: 1px solid var(--grid); }
.long { min-width: 12rem; white-space: normal; }

.figures {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr));
  gap: 1rem; margin: 1rem 0;
}
.figures:has(> :only-child) { max-width: 48rem; }
figure { min-width: 0; margin: 0; padding: .75rem 1rem 1rem; break-inside: avoid; }
figcaption { margin-bottom: .5rem; font-size: .95rem; font-weight: 600; }
figure:only-child:has(img) { max-width: 34rem; }
img {
  display: block; width: clamp(2rem, 32rem * var(--aspect), 100%); min-height: 2rem;
  max-height: 32rem; margin: 0 auto; outline: 1px solid var(--rule);
}

.chart { font-size: .75rem; }
.chart > svg { display: block; width: 100%; height: 15rem; margin: .6rem 0 1.5rem; }
.x-title, .y-title, .legend { color: var(--muted); font-size: .85rem; }
.x-title { text-align: center; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; margin: .5rem 0 0; padding: 0; }
.legend li { display: flex; align-items: baseline; gap: .4rem; color: var(--ink); }
svg { flex: none; overflow: visible; }
line { stroke: var(--grid); shape-rendering: crispEdges; }
rect { fill: none; stroke: var(--rule); shape-rendering: crispEdges; }
text { fill: var(--muted); text-anchor: middle; }
text.y { text-anchor: end; }
path {
  fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
.line { stroke-width: 2; stroke-dasharray: var(--dashes); }
.thin { stroke-width: 1; }
.bars { stroke-width: 1.25; }
.dots { stroke-width: 6; }
.area { fill: currentColor; fill-opacity: .25; stroke-dasharray: var(--dashes); }

.graph { display: block; max-width: 100%; max-height: 44rem; margin: 1rem auto; font-size: 14px; }
.graph text { fill: #1c2128; cursor: default; }
.edges { stroke: var(--muted); stroke-opacity: .7; stroke-width: 1.25; }
.node { stroke: var(--muted); }
.marked { stroke: var(--ink); stroke-width: 2.5; }
.legend .marked { stroke-width: 1.5; }
)css";

}  // namespace heatbath::cli
