import { stemOf } from "@/deck/species";
import type { Parameter } from "@/gen/larmor/v1/parameters_pb";
import { Icon, RemoveButton } from "@/ui/Icon";
import type { Form } from "./form";
import { FieldRemark, Help, Unit } from "./ParameterRow";
import { ValueInput } from "./ValueInput";

interface SpeciesTableProps {
  label: string;
  /** Each has one key for every species. */
  rows: readonly (readonly Parameter[])[];
  form: Form;
  onAdd?: () => void;
  onRemove?: (species: number) => void;
}

function Row({ row, form }: { row: readonly Parameter[]; form: Form }) {
  const [first] = row;
  if (!first) return null;
  const helpId = `help-${first.key}`;
  return (
    <tr>
      <th scope="row">
        <code>{stemOf(first.key)}</code>
        <Unit parameter={first} />
        <Help parameter={first} id={helpId} />
      </th>
      {row.map((parameter) => (
        <td key={parameter.key}>
          <ValueInput parameter={parameter} form={form} helpId={helpId} />
        </td>
      ))}
    </tr>
  );
}

export function SpeciesTable({ label, rows, form, onAdd, onRemove }: SpeciesTableProps) {
  return (
    <>
      <div className="scroller">
        <table className="species" aria-label={label}>
          <thead>
            <tr>
              <th scope="col">Species</th>
              {rows[0]?.map(({ species }) => (
                <th key={species} scope="col">
                  {species}
                  {onRemove && (
                    <RemoveButton
                      label={`Remove species ${species}`}
                      onClick={() => onRemove(species)}
                    />
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Row key={row[0]?.key} row={row} form={form} />
            ))}
          </tbody>
        </table>
      </div>
      {rows.flat().map((parameter) => (
        <FieldRemark
          key={parameter.key}
          parameter={parameter}
          remark={form.remarks.get(parameter.key)}
        />
      ))}
      {onAdd && (
        <button type="button" className="button" onClick={onAdd}>
          <Icon name="add" />
          Add a species
        </button>
      )}
    </>
  );
}
