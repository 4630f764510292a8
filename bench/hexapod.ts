const RANKS = [
  { rank: 'front', x: 0.14, turn: 0.8 },
  { rank: 'middle', x: 0, turn: Math.PI / 2 },
  { rank: 'hind', x: -0.14, turn: Math.PI - 0.8 },
];

const segment = (name: string, parent: string, origin: string, axis: string, range: number, length: number) => `
  <link name="${name}"><visual><origin xyz="${length / 2} 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="${length}"/></geometry></visual></link>
  <joint name="${name}" type="revolute"><parent link="${parent}"/><child link="${name}"/><origin ${origin}/><axis xyz="${axis}"/>
    <limit lower="${-range}" upper="${range}" effort="1" velocity="8"/></joint>`;

const legs = RANKS.flatMap(({ rank, x, turn }) =>
  Object.entries({ left: 1, right: -1 }).flatMap(([side, y]) => {
    const [coxa, femur, tibia] = ['coxa', 'femur', 'tibia'].map((part) => `${rank}_${side}_${part}`);
    return [
      segment(coxa, 'body', `xyz="${x} ${0.07 * y} 0" rpy="0 0 ${turn * y}"`, '0 0 1', 1, 0.04),
      segment(femur, coxa, 'xyz="0.04 0 0"', '0 1 0', 1.6, 0.1),
      segment(tibia, femur, 'xyz="0.1 0 0"', '0 1 0', 2.4, 0.15),
    ];
  }),
);

/** A URDF whose legs stick out level at zero. */
export const HEXAPOD_URDF = `<robot name="hexapod">
  <link name="body"><visual><geometry><box size="0.3 0.14 0.05"/></geometry></visual></link>${legs.join('')}
</robot>`;
