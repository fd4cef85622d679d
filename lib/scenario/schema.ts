// What the published schema allows at a place in a scenario. Forms, completion and hover help all ask here.

import schemaText from "../../public/scenario.schema.json?raw";
import type { JsonValue } from "../engine/generated.ts";
import { objectIn } from "../engine/json.ts";
import type { Path } from "./paths.ts";
import { valueAt } from "./paths.ts";

export interface Schema {
  $ref?: string;
  description?: string;
  default?: JsonValue;
  type?: string | string[];
  const?: JsonValue;
  enum?: JsonValue[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  definitions?: Record<string, Schema>;
}

export interface SchemaWord {
  value: JsonValue;
  help?: string;
}

/** A schema with its references followed and its alternatives pooled. */
export interface Shape {
  help: string;
  default?: JsonValue;
  words: SchemaWord[];
  takesText: boolean;
  takesNumber: boolean;
  items?: Schema;
  /** Several, where one key such as `op` says which applies. */
  objects: Schema[];
}

const scenarioSchema: Schema = JSON.parse(schemaText);

function alternativesOf(schema: Schema): Schema[] {
  const named = schema.$ref ? scenarioSchema.definitions?.[schema.$ref.replace(/.*\//, "")] : undefined;
  const inner = [...(named ? [named] : []), ...(schema.anyOf ?? []), ...(schema.oneOf ?? []), ...(schema.allOf ?? [])];
  return [schema, ...inner.flatMap(alternativesOf)];
}

function shapeOf(schema: Schema): Shape {
  const all = alternativesOf(schema);
  const open = all.filter((one) => one.const === undefined && !one.enum);
  const takes = (...types: string[]): Schema[] => open.filter(({ type }) => types.some((name) => type?.includes(name)));
  const words = all.flatMap((one): SchemaWord[] =>
    one.const === undefined
      ? (one.enum ?? []).map((value) => ({ value }))
      : [{ value: one.const, help: one.description }],
  );
  const objects = takes("object");
  const helps = open
    .filter((one) => objects.length < 2 || !objects.includes(one))
    .flatMap(({ description }) => description || []);
  return {
    help: helps.slice(0, 2).join(" ").replaceAll("\n", " "),
    default: schema.default,
    words: takes("boolean").length > 0 ? [{ value: true }, { value: false }, ...words] : words,
    takesText: takes("string").length > 0,
    takesNumber: takes("integer", "number").length > 0,
    items: takes("array")[0]?.items,
    objects,
  };
}

/** The key whose word tells a shape's objects apart. */
function tagOf({ objects }: Shape): string | undefined {
  return Object.entries(objects[0]?.properties ?? {}).find(([, property]) => property.const !== undefined)?.[0];
}

/** For an object that names no known variant, only its tag is allowed. */
export function variantOf(shape: Shape, value: JsonValue | undefined): Schema {
  const tag = tagOf(shape);
  if (!tag) return shape.objects[0] ?? {};
  const anyTag = {
    oneOf: shape.objects.map(({ properties, description }) => ({ const: properties?.[tag]?.const, description })),
  };
  const name = String(objectIn(value)[tag]).trim().toLowerCase();
  const variant = shape.objects.find(({ properties }) => properties?.[tag]?.const === name) ?? { required: [tag] };
  return { ...variant, properties: { ...variant.properties, [tag]: { ...anyTag, description: variant.description } } };
}

export function shapeAt(document: JsonValue | undefined, path: Path): Shape {
  return path.reduce((shape, key, depth) => {
    if (typeof key === "number") return shapeOf(shape.items ?? {});
    const { properties = {}, additionalProperties } = variantOf(shape, valueAt(document, path.slice(0, depth)));
    const others = typeof additionalProperties === "object" ? additionalProperties : {};
    return shapeOf((Object.hasOwn(properties, key) && properties[key]) || others);
  }, shapeOf(scenarioSchema));
}
