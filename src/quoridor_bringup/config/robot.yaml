# Every parameter, at its default. Keep your own changes in a file of the same form and pass it as
# params_file:=, or let `quoridor setup` write ~/.config/quoridor/robot.yaml, which the real robot
# picks up. An unknown or out-of-range parameter stops start-up.
/**:
  ros__parameters:
    format_version: 1

/**/referee:
  ros__parameters:
    level: medium        # beginner, easy, greedy, medium, hard, max or adaptive
    first: blue          # Who starts a new game: blue is the person, red the robot
    red: engine          # Who chooses red's moves: engine, person or page
    turn_end: button     # Or auto: a still, legal board ends the turn (our firmware only)
    auto_end_s: 1.0      # How long a legal board must stand to end a turn without a press
    think_time_s: 2.0    # The solver's time limit; only max uses all of it
    solver_grace_s: 3.0  # How late the solver may be before it is asked again
    frame_age_s: 1.5     # Nothing is decided on a frame older than this
    grip_attempts: 3     # Tries at a move before the person is asked to make it
    seed: 0              # Fixes the robot's openings; 0 varies them
    data_dir: ""         # The journal and finished games; empty for ~/.local/share/quoridor
    any_level: false     # Pass any level's name on to the solver. start_solver:=false sets this
    language: en         # Of the instructions and the voice: en, fr or de
    mover: gantry        # Or person: the robot names its move, and you make it
    tidy: true           # Put the pieces back after a game, and its own after Undo
    tidy_after_s: 8.0    # How long a finished game is left standing
    blue_rack_in_reach: false  # The gantry can reach it; `quoridor setup --auto` finds out
    open_day: false      # Greet visitors, and end a game that is left alone
    abandon_after_s: 120.0     # On an open day, how long a game may be left alone

/**/camera:
  ros__parameters:
    device: /dev/video0        # A camera's path or index, an http:// or rtsp:// stream, a video, or pictures
    width: 1280                # Frame size to ask a camera for
    height: 720
    rate_hz: 15.0              # Frames published each second, at most
    idle_rate_hz: 1.5          # The rate while the table is still and the robot waits
    lock_exposure: false       # Freeze the exposure once the camera has adapted
    lock_white_balance: false  # Freeze the white balance likewise
    lock_focus: false          # Freeze the autofocus likewise
    picture_s: 2.0             # How long each picture of a folder is shown
    jpeg_quality: 85           # Of frames that the camera does not send as JPEG
    frame_id: camera           # The frame named in each image's header
    calibration_file: ""       # YAML from camera_calibration, for camera_info. Optional

/**/vision:
  ros__parameters:
    transport: raw       # Or compressed, which the launches choose for our own camera
    red_hue_deg: 0.0     # Hue of the robot's pieces: 0 red, 45 yellow, 120 green, 220 blue
    blue_hue_deg: 218.0  # Hue of the person's pieces; `quoridor setup` learns both
    settle_s: 0.3        # How long the scene must not change to count as still
    watch_margin: true   # Whether the table beside the board is watched, and has to be accepted
    gantry_file: ""      # The gantry's looks, from `quoridor setup`. Without it, the robot sweeps itself
    screened_sides: ""   # The launch copies the driver's
    data_dir: ""         # Where the accepted table is kept; empty for ~/.local/share/quoridor
    frame_time: stamp    # Or arrival, for a camera driver whose stamps are wrong

/**/solver:
  ros__parameters:
    level: medium      # The level for a goal that names none: beginner, easy, greedy, medium, hard, max or adaptive
    time_limit_s: 2.0  # The time limit for a goal that gives none. Only max uses all of it
    memory_mb: 32      # The size of the search's table
    threads: 1         # Search threads at level max
    ponder: false      # At level max, think on during the person's turn
    file: ""           # A Python file with choose(position), which plays at every level

/**/driver:
  ros__parameters:
    port: auto  # The serial device, or auto for the only USB serial port.
    protocol: auto  # The firmware; auto goes by its banner. Or original, or framed.
    hand_guard: auto  # For a hand during motion: pause, warn, off, or auto for the most the firmware can do.
    curtain: false  # A light curtain or lid switch is on pin 2, normally closed.
    screened_sides: ""  # The sides that a panel closes: any of robot, person, red and blue.
    open_day: false  # Move only if every side is screened, curtained or watched.
    data_dir: ""  # Where a stop is remembered; empty for ~/.local/share/quoridor.

    # The rest is for our firmware, which saves it in EEPROM. See docs/building.md.
    # From millimetres to steps; `quoridor setup` fits these.
    x_offset_steps: -435  # X at a1's outer corner.
    y_offset_steps: 210  # Y at a1's outer corner.
    x_steps_per_mm: 10.07576  # Scale along X.
    y_steps_per_mm: 10.07576  # Scale along Y.
    x_skew_steps_per_mm: 0.0  # Steps of X for each mm along Y.
    y_skew_steps_per_mm: 0.0  # Steps of Y for each mm along X.
    x_backlash_mm: 0.0  # Play in X's belt; `quoridor setup --auto` fits it.
    y_backlash_mm: 0.0  # Play in Y's belt.

    # Servos
    servo_pins: [11, 6, 5]  # Pins of the lift, gripper and rotation servos.
    lift_up: 130  # The lift at travelling height, in servo units.
    lift_mid: 75  # The lift just above the pieces, in servo units.
    lift_down: 10  # The lift at gripping height, in servo units.
    gripper_open: 100  # The gripper open, in servo units.
    gripper_half: 130  # The gripper half open, for travel, in servo units.
    gripper_wall: 160  # The gripper on a wall, in servo units.
    gripper_pawn: 165  # The gripper on a pawn, in servo units.
    rotation_horizontal: 0  # The rotation for a wall along X, in servo units.
    rotation_vertical: 65  # The rotation for a wall along Y, in servo units.

    # Switches and motors
    x_switch_low: false  # The X end switch reads LOW when pressed.
    y_switch_low: false  # The Y end switch reads LOW when pressed.
    switch_pullups: false  # Use the Arduino's pull-ups on the end switches.
    x_reversed: false  # X runs towards its switch with DIR low.
    y_reversed: false  # Y runs towards its switch with DIR high.
    second_y_motor: false  # A second Y motor, turning the other way, is on E0.

    # Speeds and pauses. 1400 steps/s and 100 units/s are the most proven on hardware.
    speed_steps_s: 1400  # Top speed of either axis.
    start_steps_s: 400  # Speed at which travel starts and ends.
    homing_steps_s: 700  # Speed of the search for a switch.
    accel_steps_s2: 10000  # Acceleration, in whole thousands.
    servo_units_s: 100  # Speed of the servos.
    settle_ms: 20  # Pause for a servo to catch up.
    lower_pause_ms: 100  # Pause after lowering.
    wall_pause_ms: 500  # Pause after gripping a wall.
    pawn_pause_ms: 100  # Pause after gripping a pawn.

    # Limits and behaviour
    quick_moves: true  # Let the empty gripper travel at lift_mid, which must clear every piece.
    rest_steps: 30  # How far from each switch the gantry rests.
    x_travel_steps: 3150  # Soft limit of X, from its switch.
    y_travel_steps: 3050  # Soft limit of Y, from its switch.
    release_after_s: 120  # Idle time until the motors let go; 0 is never.
    legacy_host: false  # Home at every boot, as the original host program expects.


/**/recorder:
  ros__parameters:
    bag: ""  # The folder to create; empty for a dated one in the data folder.
    frame_rate_hz: 1.0  # Frames kept each second, at most, besides those behind a decision.
    by_game: false  # A bag for each game, and a clip of each incident. open_day:=true sets this.
    quota_mb: 2000  # With by_game, the oldest bags and clips are removed to stay under this.
    data_dir: ""  # Holds bags/ and incidents/; empty for ~/.local/share/quoridor.

/**/player:
  ros__parameters:
    bag: ""  # The bag's folder, or one file of it.
    rate: 1.0  # How many times faster than recorded.

/**/web:
  ros__parameters:
    host: 127.0.0.1  # The address to listen on. 0.0.0.0 lets phones in, and needs a token
    port: 8080       # 0 picks a free port. If 8080 is taken, the next free one is used
    token: ""        # The page's password: 8 to 128 letters, digits, or any of - . _ ~
    data_dir: ""     # The referee's data_dir, for past games; empty for ~/.local/share/quoridor
    language: en     # Of the page: en, fr or de
    mover: gantry    # Or person: there is no machine to show or to stop
    open_day: false  # Let visitors watch, and name the player, without the token
    saved_file: ""   # Where the page saves the colours that it learns. The robot's launch sets it
    camera: ""       # The camera to save with them. Likewise
    show_paths: true # The big screen and visitors' phones show the shortest paths, and who is ahead

/**/voice:
  ros__parameters:
    language: en        # Of the voice: en, fr or de
    piper_voices: ""    # A folder of Piper voices; empty for ~/.local/share/quoridor/voices
    player: aplay -q    # The command that plays a WAV file, whose name is added to it
