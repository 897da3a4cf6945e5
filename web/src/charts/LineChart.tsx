import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import { type PointerEvent, useState } from "react";
import { number } from "../ui/format";
import { useSize } from "../ui/useSize";
import "./charts.css";

export interface Point {
  x: number;
  y: number;
  spread?: number;
  /** Marks the point with a dot, and with this text if it is not empty. */
  mark?: string;
}

interface Series {
  name: string;
  colour: string;
  dotted?: boolean;
  points: Point[];
}

interface Props {
  title: string;
  series: Series[];
  /** What the x axis counts, such as "steps". */
  unit: string;
  xMax?: number;
  yMax?: number;
}

const MARGIN = { top: 16, right: 16, bottom: 36, left: 34 };
const MARK_ROOM = 26;

const reading = ({ y, spread }: Point) =>
  y.toFixed(2) + (spread === undefined ? "" : ` ± ${spread.toFixed(2)}`);

/** Lines with their spread as bands. The legend reads the last point, or the one pointed at. */
export function LineChart({ title, series, unit, xMax, yMax }: Props) {
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const [pointed, setPointed] = useState<number>();
  const { width, height } = useSize(frame);
  const all = series.flatMap(({ points }) => points);
  const x = scaleLinear(
    [0, xMax ?? Math.max(1, ...all.map((point) => point.x))],
    [MARGIN.left, width - MARGIN.right],
  );
  const y = scaleLinear(
    [0, yMax ?? Math.max(0.1, ...all.map((point) => point.y))],
    [height - MARGIN.bottom, MARGIN.top],
  )
    .nice(4)
    .clamp(true);
  const across = (point: Point) => x(point.x);
  const edge = (side: number) => (point: Point) => y(point.y + side * (point.spread ?? 0));
  const at = pointed ?? all.at(-1)?.x;

  function follow(event: PointerEvent) {
    const wanted = x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left);
    const distance = (point: Point) => Math.abs(point.x - wanted);
    setPointed(all.toSorted((a, b) => distance(a) - distance(b))[0]?.x);
  }

  return (
    <figure className="line-chart" aria-label={title}>
      <figcaption className="row">
        {series.map(({ name, colour, dotted, points }) => {
          const point = points.findLast((one) => one.x === at);
          return (
            <span key={name} className="row key">
              <i style={{ borderColor: colour, borderStyle: dotted ? "dotted" : "solid" }} />
              {name} {point && <strong>{reading(point)}</strong>}
            </span>
          );
        })}
      </figcaption>
      <div ref={setFrame} onPointerMove={follow} onPointerLeave={() => setPointed(undefined)}>
        {width > 0 && (
          <svg className="fill" aria-hidden>
            {y.ticks(4).map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line x1={MARGIN.left} x2={width - MARGIN.right} />
                <text x={MARGIN.left - 6} dy="0.35em" textAnchor="end">
                  {y.tickFormat(4)(tick)}
                </text>
              </g>
            ))}
            <g textAnchor="middle">
              {x
                .ticks(width / 80)
                .filter(Number.isInteger)
                .map((tick) => (
                  <text key={tick} x={x(tick)} y={y(0) + 15}>
                    {number(tick)}
                  </text>
                ))}
              <text x={(MARGIN.left + width - MARGIN.right) / 2} y={height - 4}>
                {pointed === undefined ? unit : `${unit}: ${number(pointed)}`}
              </text>
              {pointed !== undefined && (
                <line className="rule" x1={x(pointed)} x2={x(pointed)} y1={MARGIN.top} y2={y(0)} />
              )}
              {series.map(({ name, colour, dotted, points }) => (
                <g key={name} style={{ color: colour }}>
                  <path className="band" d={area(across, edge(-1), edge(1))(points) ?? ""} />
                  <path
                    className="line"
                    strokeLinecap="round"
                    strokeDasharray={dotted ? "1 5" : undefined}
                    d={line(across, edge(0))(points) ?? ""}
                  />
                  {points
                    .filter(({ mark }) => mark !== undefined)
                    .map((point, index, marked) => (
                      <g key={index} transform={`translate(${across(point)} ${y(point.y)})`}>
                        <circle r={3.5} />
                        {marked
                          .slice(index + 1)
                          .every((next) => across(next) - across(point) > MARK_ROOM) && (
                          <text y={-8}>{point.mark}</text>
                        )}
                      </g>
                    ))}
                </g>
              ))}
            </g>
          </svg>
        )}
      </div>
    </figure>
  );
}
