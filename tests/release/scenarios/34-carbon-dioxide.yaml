name: What changes for carbon dioxide
chapter: Beyond water
description: One carbon and two oxygens. How much of the solution has to change?
molecule: CO2
arrivals:
  - {atoms: OOO, note: "The code is the same as for water. The gates now hold one C permit and two O permits."}
  - {atoms: C, after: 2s}
notes:
  - when: O3 wait
    note: >-
      Now it is the third oxygen that waits at the gate. Nothing was special about hydrogen: only
      the numbers change.
    pause: true
  - when: rest
    note: >-
      A gate for each element, a permit for each atom, and a barrier the size of the molecule.
      That is the whole recipe.
expect: {molecules: 1, leftover: O, broken: []}
