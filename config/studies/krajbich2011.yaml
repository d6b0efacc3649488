title: Free viewing of three foods in Krajbich and Rangel (2011)
credit: >-
  Krajbich and Rangel (2011), PNAS; data from github.com/fredcallaway/optimal-fixations-simple-choice
task: value_choice
data: # one row for each fixation, so the same file gives both tables
  download: &file
    url: https://raw.githubusercontent.com/fredcallaway/optimal-fixations-simple-choice/b341d8074ad283dfa8889397ed6d7339001051c4/data/krajbich_PNAS_2011/data.csv
    sha256: 1be6321e21a4b043683e53058265f320ae9836c05084d14539051a7ef47f56bc
    to: krajbich2011/data.csv
  keep: fix_num == 1
  compute: {chosen_item: choice1 + 2 * choice2 + 3 * choice3}
  columns:
    participant: subject
    trial: trial
    values: [rating1, rating2, rating3]
    choice: chosen_item
    response_time: rt
  time_unit: milliseconds
  fixations:
    download: *file
    compute: {item: leftroi + 2 * middleroi + 3 * rightroi}
    columns: {participant: subject, trial: trial, area: item, duration: eventduration}

models: [GLAM, GLAM-NoBias]

# Thomas et al. (2019): the share of people whose WAIC favours a gaze bias.
published:
  best: {choice_and_time: GLAM}
  prevalence:
    choice_and_time: {GLAM: 0.967}
