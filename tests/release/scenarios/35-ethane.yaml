name: A bigger molecule
chapter: Beyond water
description: Ethane is two carbons and six hydrogens. What must the barriers count now?
molecule: C2H6
delays: {arrival: 400ms}
arrivals:
  - {atoms: HHHCHHHHC, note: "Two C permits, six H permits, and barriers that count eight threads."}
notes:
  - when: H7 wait
    note: >-
      Seven threads are at the barrier and H7 would make eight. The gate keeps that last place for
      a carbon.
    pause: true
  - when: rest
    note: >-
      Try any formula: h2oviz --molecule NaCl --arrivals NaClClNa
expect: {molecules: 1, leftover: H, broken: []}
