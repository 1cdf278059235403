import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { StretchSchema } from "@/gen/larmor/v1/summary_pb";
import { moveWindow, parseWindow, placeWindow } from "./window";

test.each([
  ["", {}],
  ["0,", { start: 0 }],
  [",90", { end: 90 }],
  ["80,160.5", { start: 80, end: 160.5 }],
  ["80,1", { fault: "The window ends before it starts." }],
  ["x,Infinity", { fault: "The window's times must be numbers from 0 up." }],
])("the window %j is %j", (text, window) => {
  expect(parseWindow(text)).toEqual(window);
});

const stretches = [0, 100, 200].map((startTime) => create(StretchSchema, { startTime }));

test.each([
  [{ start: 250 }, [250, 300], /^$/],
  [{ start: 50 }, [200, 300], /changed at t = 200/],
  [{ start: 50, end: 200 }, [100, 200], /changed at t = 100/],
  [{ end: 150 }, [100, 150], /^$/],
  [{ start: 250, end: 400 }, [250, 300], /only reached t = 300, so/],
  [{ start: 350 }, undefined, /only reached t = 300, before/],
])("%j is averaged over %j", (window, range, remark) => {
  const placed = placeWindow(window, stretches, 300);
  expect(placed.range).toEqual(range);
  expect(placed.remarks.join()).toMatch(remark);
});

test("a dragged edge is rounded within its stretch, and leaves the other as it was", () => {
  const whole = placeWindow({ start: 80 }, [], 160);
  expect(moveWindow({}, { start: 40.123456, end: 120.98765 }, whole, 160)).toBe("40.1,121");
  expect(moveWindow({}, { end: 160 }, whole, 160)).toBe("80,");
  // The run has gone on since the drag began.
  expect(moveWindow({}, { start: 40 }, whole, 170)).toBe("40,");
  expect(moveWindow({ start: 80, end: 500 }, { start: 40 }, whole, 160)).toBe("40,500");
  const limits = [100.04, 300] as const;
  expect(moveWindow({}, { start: 100.04 }, { limits, remarks: [] }, 300)).toBe("100.04,");
});
