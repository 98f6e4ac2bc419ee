molecule: Ca(OH)2
arrivals: Ca OH OH HH
expect: {leftover: [H, H]}
