import { Document, isMap, isSeq, visit } from 'yaml';
import { DRIVERS } from '../../mapping/solver/section.js';
import type { Plan } from '../../mapping/plan.js';
import type { Mapping } from '../../mapping/schema.js';

/** A comment is one line of plain text, whatever the names in it hold. */
const asComment = (text: string): string => ` ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`;

/** The mapping with a humanoid's bones filled in, so that there is something to edit. */
function spelledOut({ mapping, humanoid }: Plan, names: readonly string[] | undefined): Mapping {
  if (!humanoid) return mapping;
  const found = Object.entries(names ? humanoid.bones : {}).map(([bone, node]) => [bone, names?.[node]] as const);
  const bones = { ...Object.fromEntries(found), ...mapping.humanoid?.bones };
  return { ...mapping, humanoid: { ...mapping.humanoid, ...(Object.keys(bones).length > 0 && { bones }) } };
}

function explainSolver(document: Document, { solver }: Plan): void {
  const section = document.get('solver');
  const chains = document.getIn(['solver', 'chains']);
  if (!solver || !isMap(section) || !isSeq(chains)) return;
  section.commentBefore = [
    ' base: free, wheeled or fixed. A chain is named by its first joint.',
    ` follows: ${DRIVERS.join(', ')}.`,
    " style: copy points as the performer does; relative moves from the character's rest, and takes a gain.",
  ].join('\n');
  chains.items.forEach((entry, index) => {
    if (!isMap(entry)) return;
    const { label, joints } = solver.chains[index];
    entry.flow = true;
    entry.commentBefore = asComment(
      joints.length > 1 ? `${label}: ${joints.length} joints, to ${joints.at(-1)}` : label,
    );
  });
}

/**
 * A Plan's mapping as the text of a short, commented mapping file, which gives the same Plan. With the names of the
 * Rig's nodes, a humanoid's bones are listed too.
 */
export function mappingToYaml(plan: Plan, nodeNames?: readonly string[]): string {
  const document = new Document(spelledOut(plan, nodeNames), { aliasDuplicateObjects: false });
  document.commentBefore =
    ' A Standin mapping. Use it with --mapping, or keep it beside the character as NAME.mapping.yaml.';
  visit(document, {
    Seq(_key, list) {
      list.flow = !list.items.some(isMap);
    },
  });
  explainSolver(document, plan);
  return document.toString({ lineWidth: 0, flowCollectionPadding: true });
}
