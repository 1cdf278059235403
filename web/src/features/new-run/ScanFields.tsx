import { useId, useRef } from "react";
import { messageOf } from "@/api/connection";
import type { Parameter } from "@/gen/larmor/v1/parameters_pb";
import { PointState, type Scan } from "@/gen/larmor/v1/scan_pb";
import { exactValue } from "@/features/scan/figures";
import { formatCount, plural } from "@/text/format";
import { Icon, RemoveButton } from "@/ui/Icon";
import { Failure } from "@/ui/states";
import { blankAxis, type AxisDraft } from "./draft";
import type { ScanCheck } from "./scanCheck";
import { Suggestion } from "./Suggestion";

const [mostValuesShown, mostRefusalsShown] = [12, 3];

/** What the service made of an axis' text. */
function valuesOf(scan: Scan, axis: number): string {
  const texts = (scan.axes[axis]?.values ?? []).map((value) => exactValue(scan, axis, value));
  if (texts.length > mostValuesShown) texts.splice(4, texts.length - 6, "…");
  return texts.join(", ");
}

interface AxisRowProps {
  axis: AxisDraft;
  index: number;
  check: ScanCheck;
  keysId: string;
  onChange: (changes: Partial<AxisDraft>) => void;
  onRemove: () => void;
}

function AxisRow({ axis, index, check, keysId, onChange, onRemove }: AxisRowProps) {
  const remarkId = useId();
  const faulty = check.axisAtFault === index;
  const common = {
    autoComplete: "off",
    autoCapitalize: "off",
    spellCheck: false,
    "aria-invalid": faulty,
    "aria-describedby": remarkId,
  };
  return (
    <div className="axis" role="group" aria-label={`Varied key ${index + 1}`}>
      <label className="field">
        Key
        <input
          {...common}
          list={keysId}
          // A row that was just added is the one to type in.
          autoFocus={axis === blankAxis}
          value={axis.key}
          onChange={(event) => onChange({ key: event.target.value })}
        />
      </label>
      <label className="field">
        Values
        <input
          {...common}
          value={axis.valuesText}
          onChange={(event) => onChange({ valuesText: event.target.value })}
        />
      </label>
      <RemoveButton label={`Stop varying ${axis.key || "this key"}`} onClick={onRemove} />
      {index > 0 && (
        <label className="check">
          <input
            type="checkbox"
            checked={axis.followsPrevious}
            onChange={(event) => onChange({ followsPrevious: event.target.checked })}
          />
          In step with the key above
        </label>
      )}
      {faulty ? (
        <p className="field-remark error" id={remarkId} role="alert">
          <Icon name="error" />
          <span className="message">
            {messageOf(check.query.error)}{" "}
            <Suggestion message={messageOf(check.query.error)} onUse={(key) => onChange({ key })} />
          </span>
        </p>
      ) : (
        <p className="caption" id={remarkId}>
          {check.scan
            ? valuesOf(check.scan, index)
            : index === 0 && (
                <>
                  A list, <code>2,2.5,3</code>, or first:last:count, <code>0.1:1:10</code>. Add{" "}
                  <code>:log</code> for equal ratios.
                </>
              )}
        </p>
      )}
    </div>
  );
}

function Count({ check: { complete, scan, query } }: { check: ScanCheck }) {
  const refused = scan?.points.filter(({ state }) => state === PointState.FAILED) ?? [];
  return (
    <div role="status" aria-label="Points" className="count">
      {scan ? (
        <strong>
          {plural(scan.points.length, "point")}
          {refused.length > 0 && `, of which ${formatCount(refused.length)} cannot run`}
        </strong>
      ) : (
        complete && !query.error && <span className="muted">Checking the points…</span>
      )}
      {refused.slice(0, mostRefusalsShown).map(({ label, message }) => (
        <p key={label} className="field-remark warning">
          <Icon name="warning" />
          <span className="message">
            {label}: {message}
          </span>
        </p>
      ))}
    </div>
  );
}

interface ScanFieldsProps {
  axes: AxisDraft[];
  parameters: readonly Parameter[];
  check: ScanCheck;
  onChange: (axes: AxisDraft[], loss?: string) => void;
}

/** The keys to vary, which make the run a scan. */
export function ScanFields({ axes, parameters, check, onChange }: ScanFieldsProps) {
  const keysId = useId();
  const adder = useRef<HTMLButtonElement>(null);
  return (
    <div className="scan-fields" role="group" aria-label="Scan">
      {axes.map((axis, index) => (
        <AxisRow
          key={index}
          axis={axis}
          index={index}
          check={check}
          keysId={keysId}
          onChange={(changes) => onChange(axes.with(index, { ...axis, ...changes }))}
          onRemove={() => {
            onChange(
              axes.toSpliced(index, 1),
              axis.valuesText && `${axis.key} is no longer varied.`,
            );
            adder.current?.focus();
          }}
        />
      ))}
      <button
        ref={adder}
        type="button"
        className="button"
        onClick={() => onChange([...axes, blankAxis])}
      >
        <Icon name="add" />
        {axes.length > 0 ? "Vary another key" : "Vary a key, to make a scan"}
      </button>
      {axes.length > 0 && (
        <>
          <datalist id={keysId}>
            {parameters.map(({ key, meaning }) => (
              <option key={key} value={key} label={meaning} />
            ))}
          </datalist>
          <Count check={check} />
        </>
      )}
      {check.query.error && check.axisAtFault < 0 && <Failure error={check.query.error} />}
    </div>
  );
}
