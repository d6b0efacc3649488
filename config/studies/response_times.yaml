# A small example of choices and response times. It needs no network.
title: Gaze bias in simulated choices between two items
task: value_choice
data:
  simulate:
    participants: 8
    trials: 50
    truth:
      aDDM: # near the estimates of Krajbich, Armel and Rangel (2010)
        drift_rate: {group: 0.2, scale: 0.2}
        gaze_discount: {group: 0.3, scale: 0.15}
        noise: {group: 0.65, scale: 0.15}
        lapse: {group: 0.01}
models: [DDM, aDDM]
