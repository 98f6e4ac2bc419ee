strategy: monitor
spurious: yes
arrivals: H H O
schedule: H1, H1, H1, H1~, H2@2s H2 H1 H2>H1
expect: {molecules: 1, leftover: none}
