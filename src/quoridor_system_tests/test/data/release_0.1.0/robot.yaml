# Saved by `quoridor setup`, which keeps any parameters that you add.
/**:
  ros__parameters:
    format_version: 1
/**/vision:
  ros__parameters:
    red_hue_deg: 1.0
    blue_hue_deg: 220.0
/**/driver:
  ros__parameters:
    x_switch_low: false
    y_switch_low: false
    switch_pullups: false
    servo_pins:
    - 11
    - 6
    - 5
    x_reversed: false
    y_reversed: false
    second_y_motor: false
    x_offset_steps: -404
    y_offset_steps: 209
    x_steps_per_mm: 10.08383
    y_steps_per_mm: 10.07881
    x_skew_steps_per_mm: -0.00047
    y_skew_steps_per_mm: 0.00037
