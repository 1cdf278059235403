const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** What stands for a value that there is none of. */
export const absent = "—";

const withMinusSign = (text: string) => text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");

export const powerOfTen = (exponent: number) =>
  "×10" +
  String(exponent)
    .replace("-", "⁻")
    .replace(/\d/g, (digit) => superscripts.charAt(Number(digit)));

export const exponentOf = (value: number) => Number(value.toExponential().split("e")[1]);

/** With so many significant digits, and a power of ten if it is very large or small. */
export function formatNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return absent;
  if (value === 0) return "0";
  const [mantissa = "", power] = value.toExponential(digits - 1).split("e");
  const exponent = Number(power);
  if (exponent < -3 || exponent > 5) return withMinusSign(mantissa) + powerOfTen(exponent);
  return withMinusSign(value.toFixed(Math.max(0, digits - 1 - exponent)));
}

/** Without trailing zeros: for times, ticks and other round numbers. */
export function formatRound(value: number, digits = 7): string {
  return formatNumber(value, digits).replace(/\.0*(?=×|$)|(\.\d*[1-9])0+(?=×|$)/, "$1");
}

/** "mean ± error", with two digits of the error and the mean to the same place. */
export function formatMeasurement(mean: number, error: number | undefined): string {
  if (!error || !Number.isFinite(error + mean)) return formatNumber(mean);
  const magnitude = exponentOf(Math.max(Math.abs(mean), error));
  const exponent = magnitude < -3 || magnitude > 5 ? magnitude : 0;
  const decimals = Math.min(Math.max(1 + exponent - exponentOf(error), 0), 8);
  const digits = (value: number) => withMinusSign((value / 10 ** exponent).toFixed(decimals));
  const pair = `${digits(mean)} ± ${digits(error)}`;
  return exponent === 0 ? pair : `(${pair})${powerOfTen(exponent)}`;
}

export const formatCount = (count: number | bigint) => count.toLocaleString("en");

export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const formatPercent = (fraction: number) =>
  Number.isFinite(fraction) ? `${(100 * fraction).toFixed(1)}%` : absent;

export interface Unit {
  symbol: string;
  size: number;
}

/** The largest of some units, each `ratio` times the one before, that is not above `value`. */
function unitFor(value: number, symbols: string[], smallest: number, ratio: number): Unit {
  const units = symbols.map((symbol, power) => ({ symbol, size: smallest * ratio ** power }));
  return units.reduce((best, unit) => (unit.size <= value ? unit : best));
}

export const byteUnit = (bytes: number) =>
  unitFor(bytes, ["B", "KiB", "MiB", "GiB", "TiB"], 1, 1024);

export const secondUnit = (seconds: number) => unitFor(seconds, ["µs", "ms", "s"], 1e-6, 1000);

export function formatBytes(count: number | bigint): string {
  const bytes = Number(count);
  const { symbol, size } = byteUnit(bytes);
  return `${size === 1 ? Math.round(bytes) : formatNumber(bytes / size, 3)} ${symbol}`;
}

/** A measured time, to three digits. */
export function formatSeconds(seconds: number): string {
  if (seconds === 0) return "0";
  const { symbol, size } = secondUnit(seconds);
  return `${formatNumber(seconds / size, 3)} ${symbol}`;
}

/** A wait, in its two largest units. */
export function formatDuration(seconds: number): string {
  const whole = Math.ceil(seconds);
  const [minutes, hours] = [Math.floor(whole / 60), Math.floor(whole / 3600)];
  if (minutes === 0) return `${whole} s`;
  if (hours === 0) return `${minutes} min ${whole % 60} s`;
  if (hours < 24) return `${hours} h ${minutes % 60} min`;
  return `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/** Such as "2026-03-09 14:05", in the browser's time zone. */
export function formatDate(date: Date): string {
  const local = new Date(date.getTime() - 60_000 * date.getTimezoneOffset());
  return local.toISOString().slice(0, 16).replace("T", " ");
}

/** A file's name, such as input.cgyro, stays as it is. */
export const capitalise = (text: string) =>
  /^\w+\.\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** A message of the solver or the service, which starts in lower case and has no full stop. */
export const asSentence = (text: string) => capitalise(text).replace(/(?<=[^.!?\s])$/, ".");

/** Such as "t = 80 to 160". */
export const formatTimes = (...times: number[]) =>
  `t = ${times.map((time) => formatRound(time, 5)).join(" to ")}`;
