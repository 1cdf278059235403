import "./badge.css";
import { Icon, type IconName } from "./Icon";

export interface BadgeProps {
  tone: "plain" | "active" | "good" | "doubtful" | "bad";
  icon: IconName;
  text: string;
}

/** A state, told by its word and its icon as well as its colour. */
export function Badge({ tone, icon, text }: BadgeProps) {
  return (
    <span className={`badge ${tone}`}>
      <Icon name={icon} />
      {text}
    </span>
  );
}
