strategy: worker
arrivals: [H, H, O]
schedule: T1 Thread1 H1 H1
expect: {leftover: }
