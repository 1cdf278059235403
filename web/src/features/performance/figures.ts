import type { Summary } from "@/gen/larmor/v1/events_pb";
import type { TimingHistory } from "@/gen/larmor/v1/result_service_pb";
import type { Change, Figure } from "@/plot/figure";
import { byteUnit, capitalise, secondUnit, type Unit } from "@/text/format";

// A phase has the same colour in every run.
const phases = ["linear", "nonlinear", "fields", "collisions", "shear", "output", "checkpoint"];

export const phaseColor = (phase: string) =>
  phases.includes(phase) ? phases.indexOf(phase) : phases.length;

interface Layer {
  label: string;
  color: number;
  values: readonly number[];
}

const sum = (lists: readonly (readonly number[])[]) =>
  (lists[0] ?? []).map((_, index) => lists.reduce((total, list) => total + (list[index] ?? 0), 0));

/** Scales layers to the unit that suits their greatest total. */
function inUnit(layers: readonly Layer[], quantity: string, unitFor: (value: number) => Unit) {
  const { symbol, size } = unitFor(Math.max(0, ...sum(layers.map(({ values }) => values))));
  return {
    axis: { label: `${quantity} [${symbol}]`, fromZero: true },
    layers: layers.map((layer) => ({
      ...layer,
      values: layer.values.map((value) => value / size),
    })),
  };
}

const computeAndCommunication = (compute: number[], communication: number[]): Layer[] => [
  { label: "Compute", color: 0, values: compute },
  { label: "Communication", color: 4, values: communication },
];

interface Chart {
  title: string;
  quantity: string;
  unitFor: (value: number) => Unit;
  layersOf: (history: TimingHistory) => Layer[];
  /** Whether the whole run's history leaves it nothing to show. */
  isBlank?: (history: TimingHistory) => boolean;
}

export const timingCharts: Chart[] = [
  {
    title: "Time per step by phase",
    quantity: "Time per step",
    unitFor: secondUnit,
    layersOf: (history) =>
      history.phases.map(({ phase, computeSeconds, communicationSeconds }) => ({
        label: capitalise(phase),
        color: phaseColor(phase),
        values: sum([computeSeconds, communicationSeconds]),
      })),
  },
  {
    title: "Compute and communication",
    quantity: "Time per step",
    unitFor: secondUnit,
    layersOf: (history) =>
      computeAndCommunication(
        sum(history.phases.map((phase) => phase.computeSeconds)),
        sum(history.phases.map((phase) => phase.communicationSeconds)),
      ),
  },
  {
    title: "Bytes sent",
    quantity: "Sent per step",
    unitFor: byteUnit,
    layersOf: (history) => [{ label: "Mean over ranks", color: 4, values: history.bytesPerRank }],
    isBlank: (history) => history.bytesPerRank.every((bytes) => bytes === 0),
  },
  {
    title: "Memory",
    quantity: "Peak memory",
    unitFor: byteUnit,
    layersOf: (history) => [{ label: "Fullest rank", color: 5, values: history.peakMemoryBytes }],
  },
];

/** Moves changes from simulated times to step numbers, between those that the whole history has. */
export function atSteps(changes: readonly Change[], { step, simulatedTime }: TimingHistory) {
  return changes.map((change) => {
    const next = simulatedTime.findIndex((time) => time >= change.x);
    if (next < 0) return { ...change, x: step.at(-1) ?? 0 };
    const [from, to] = [step[next - 1] ?? 0, step[next] ?? 0];
    const [begin, end] = [simulatedTime[next - 1] ?? 0, simulatedTime[next] ?? 0];
    return { ...change, x: from + ((to - from) * (change.x - begin)) / (end - begin) };
  });
}

export function timingFigure(
  history: TimingHistory,
  chart: Chart,
  lastStep: number,
  changes: readonly Change[],
): Figure {
  const { axis, layers } = inUnit(chart.layersOf(history), chart.quantity, chart.unitFor);
  return {
    x: { label: "Step number", extent: [0, lastStep] },
    y: axis,
    changes,
    scope: `steps 1 to ${lastStep}`,
    series: layers.map(({ label, color, values }) => ({
      label,
      color,
      mark: "area",
      x: history.step,
      y: values,
    })),
  };
}

/** Several runs' average steps, as stacked bars. */
export function stepCostFigure(runs: readonly { name: string; average: Summary }[]): Figure {
  const costs = computeAndCommunication(
    runs.map(({ average }) => average.computeSeconds),
    runs.map(({ average }) => average.communicationSeconds),
  );
  const { axis, layers } = inUnit(costs, "Time per step", secondUnit);
  const places = runs.map((_, index) => index + 1);
  return {
    x: axis,
    y: { label: "Run", extent: [0.4, runs.length + 0.6], categories: runs.map(({ name }) => name) },
    series: layers.map(({ label, color, values }) => ({
      label,
      color,
      mark: "bar",
      x: values,
      y: places,
    })),
  };
}
