title: Free viewing of two foods in Krajbich, Armel and Rangel (2010)
credit: >-
  Krajbich, Armel and Rangel (2010), Nature Neuroscience; data shared with their permission at
  github.com/DrugowitschLab/Optimal-policy-attention-modulated-decisions
task: value_choice
data:
  download:
    url: https://raw.githubusercontent.com/DrugowitschLab/Optimal-policy-attention-modulated-decisions/db4a4481aa6522d990018a34c31683698da039cb/data/datastruct_aVBDM.mat
    sha256: ac62dc6d200d78afe53b7b2e494477784de80fd8d9f4a0a9468085ce489c768e
    to: krajbich2010/datastruct_aVBDM.mat
  columns:
    participant: element
    trial: trialnum
    values: [itemval_1, itemval_2]
    choice: choice
    response_time: rt
    fixations: [fixitem, fixdur]

models: [DDM, aDDM, aDDM-additive, GLAM, GLAM-NoBias]

# The paper fitted one set of values to everyone. Thomas et al. (2019) fitted GLAM to each person;
# these are the medians of their estimates, and the share of people whose WAIC favours a gaze bias.
published:
  best: {choice_and_viewing: aDDM, choice_and_time: GLAM}
  estimates:
    aDDM: {drift_rate: 0.2, gaze_discount: 0.3, noise: 0.632}
    GLAM: {drift_rate: 0.772, gaze_discount: 0.331, noise: 0.290, lead_sensitivity: 0.565}
  prevalence:
    choice_and_time: {GLAM: 0.795}
