arrivals: HHO
expect: {molecules: 2}
