import type { Json, JsonObject, Parameter, Parameters } from "../api/types";
import { asText } from "../ui/text";

// From a declared input or parameter to a form's field, and from what was typed to a value. The
// manager has the last word on constraints; here they only guide.

const TEXT_TYPES =
  /^(string|textarea|regex|timestamp|version|scalar-unit\..*|.*_id|.*_key|node_.*|scaling_group|operation_name)$/;

export type Shape = "text" | "boolean" | "integer" | "float" | "json" | "any";

export function shapeOf({ type, default: fallback }: Parameter): Shape {
  if (type === "boolean" || type === "integer" || type === "float") return type;
  if (type === "list" || type === "dict" || type === "map") return "json";
  if (type && TEXT_TYPES.test(type)) return "text";
  if (typeof fallback === "boolean") return "boolean";
  if (typeof fallback === "string") return "text";
  return typeof fallback === "object" && fallback !== null ? "json" : "any";
}

export function isRequired(parameter: Parameter): boolean {
  return parameter.default === undefined && parameter.required !== false;
}

/** A default that is a function call cannot be edited in a box for a number or a switch. */
export function initialText(parameter: Parameter): string {
  const { default: fallback = null, hidden } = parameter;
  const structured = shapeOf(parameter) === "json";
  if (hidden || fallback === null || (typeof fallback === "object" && !structured)) return "";
  return asText(fallback, 2);
}

export function constraint({ constraints = [] }: Parameter, name: string): Json | undefined {
  return constraints.find((each) => name in each)?.[name];
}

export function describeConstraints({ constraints = [] }: Parameter): string[] {
  return constraints.flatMap(Object.entries<Json>).flatMap(([name, argument]) => {
    if (name === "valid_values") return [];
    if (name === "in_range" && Array.isArray(argument))
      return argument.map((end) => asText(end)).join(" to ");
    return `${name.replaceAll("_", " ")} ${asText(argument)}`;
  });
}

function valueOf(name: string, parameter: Parameter, text: string): Json {
  const choices = constraint(parameter, "valid_values");
  const chosen = Array.isArray(choices) ? choices.find((each) => asText(each) === text) : undefined;
  if (chosen !== undefined) return chosen;
  const shape = shapeOf(parameter);
  if (shape === "text") return text;
  if (shape === "integer" && !Number.isSafeInteger(Number(text))) {
    throw new Error(`“${name}” must be a whole number of at most 15 digits.`);
  }
  if (shape === "integer" || shape === "float") return Number(text);
  try {
    const value = JSON.parse(text) as Json;
    // "1.10" and a 20-digit id would not survive as numbers.
    return shape === "any" && typeof value === "number" && String(value) !== text ? text : value;
  } catch (error) {
    if (shape === "any" && !/^\s*[[{]/.test(text)) return text;
    throw new Error(`“${name}” is not valid JSON: ${(error as Error).message}`);
  }
}

export const fieldName = (parameter: string): string => `parameter:${parameter}`;

export function formText(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}

/** Only what the user changed, so that defaults stay the blueprint's. */
export function readParameters(form: FormData, parameters: Parameters): JsonObject {
  const changed = Object.entries(parameters).flatMap(([name, parameter]) => {
    const text = formText(form, fieldName(name));
    const untouched = !form.has(fieldName(name)) || text === initialText(parameter);
    if (untouched || (text === "" && shapeOf(parameter) !== "text")) return [];
    return [[name, valueOf(name, parameter, text)] as const];
  });
  return Object.fromEntries(changed);
}
