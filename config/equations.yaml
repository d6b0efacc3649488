# The equations that `learning:` and `choice:` name, in the form of a user's own: see
# docs/equations.md. Equation numbers are those of Stojić et al. (2020). A parameter that
# parameters.yaml fixes at 0 drops out, with its terms, until a model frees it.
learning:
  kalman: &kalman
    state: &kalman_state
      value: known_value + unknown * optimism
      variance: unknown * initial_variance
    learn:
      - variance = variance + unknown * innovation_variance # Eq. 2
      - &gain >- # Eq. 2, with the laziness of Eq. 13
        gain = shifted(laziness, laziness_slope * feedback_gaze) * variance
        / (variance + reward_variance)
      - value = value + gain * (reward - value) # Eq. 1
      - variance = variance - gain * variance # Eq. 2
    every_trial:
      - variance = variance + (1 - observed) * unknown * innovation_variance # Eq. 2
      - value = decay_centre + (1 - unknown * decay) * (value - decay_centre) # Daw et al. (2006)
      - variance = (1 - decay) ** 2 * variance
    uncertainty: sqrt(variance)

  kalman_surprise: # beside the filter, a delta rule tracks the unsigned prediction error
    <<: *kalman
    state: {<<: *kalman_state, surprise: sqrt(unknown * initial_variance)}
    learn:
      - surprise = surprise + surprise_rate * (abs(reward - value) - surprise)
      - variance = variance + unknown * innovation_variance
      - *gain
      - value = value + gain * (reward - value)
      - variance = variance - gain * variance
    uncertainty: surprise

  # Sutton (1992): the log variance follows the squared prediction error. Each step is divided by
  # 1 plus the sizes of its terms, which leaves small steps as they are and stops large rates from
  # overshooting into chaos. The floor keeps the square root differentiable.
  k2:
    state: *kalman_state
    learn:
      - error = reward - value
      - expected = reward_variance + variance
      - change = meta_rate * (error ** 2 - expected) / (2 + meta_rate * (error ** 2 + expected))
      - variance = variance * exp(change) + 1e-10
      - value = value + variance / (variance + reward_variance) * error
    uncertainty: sqrt(variance)

  delta: # its "variance" is 1 / (1 + times seen)
    state: {value: optimism, variance: 1}
    learn:
      - value = value + learning_rate * (reward - value)
      - variance = variance / (1 + variance)
    every_trial:
      - value = decay_centre + (1 - decay) * (value - decay_centre)
    uncertainty: sqrt(variance)
    counts: true

  decay: # rewards add up, and the sums fade
    state: {value: 0, variance: 1}
    learn:
      - value = value + reward
    every_trial:
      - value = decay_centre + (1 - decay) * (value - decay_centre)
    counts: true

# The terms of the utility. A missed trial leaves the last choice as it was.
choice:
  value:
    utility: inverse_temperature * value # Eq. 3
  uncertainty:
    utility: inverse_temperature * uncertainty_bonus * uncertainty # Eq. 4
  gaze: # Eq. 10-12. The floor's other part is the same for all options, and cancels.
    utility: gaze_weight * (1 - gaze_floor) * gaze
  option_bias:
    utility: option_bias
  perseveration:
    state: {last_chosen: 0}
    every_trial:
      - last_chosen = if_else(option_sum(chosen), chosen, last_chosen)
    utility: perseveration * last_chosen
  win_stay: &wins # a win is no lower than the mean of the game's earlier rewards, or at first than 0
    state: {last_result: 0, earnings: 0, payments: 0}
    every_trial:
      - paid = option_sum(chosen * reward)
      - result = if_else(paid >= earnings / max(payments, 1) - 1e-9, 1, -1)
      - last_result = if_else(option_sum(chosen), chosen * observed * result, last_result)
      - earnings = earnings + paid
      - payments = payments + option_sum(chosen * observed)
    utility: win_stay * (last_result > 0)
  lose_shift:
    <<: *wins
    utility: -lose_shift * (last_result < 0)
