# The nodes and arguments of each launch. The launch files and ./quoridor both read this.
# A node is restarted when it dies, unless `on_exit` says to stop everything or to ignore it.
# One that `reads` is no node: its arguments are those nodes' parameter files.
# One that publishes `images` gets a shared-memory segment that can hold them.
nodes:
  camera: {package: quoridor_vision, executable: camera_node, images: true, when: start_camera}
  vision: {package: quoridor_vision, executable: vision_node, images: true}
  solver: {package: quoridor_solver, executable: solver_node, when: start_solver}
  driver: {package: quoridor_driver, executable: driver_node}
  referee: {package: quoridor_game, executable: referee_node}
  web: {package: quoridor_web, executable: web_node, when: web}
  recorder: {package: quoridor_tools, executable: recorder_node, when: record}
  player: {package: quoridor_tools, executable: player_node, images: true, on_exit: stop}
  table: {package: quoridor_sim, executable: table_node, images: true, on_exit: stop}
  sweep:
    package: quoridor_tools
    executable: simulated_sweep
    on_exit: finish
    unless_false: table.swept
    reads: [table, driver, vision]
    sets: {vision.gantry_file: "{scratch}/gantry.json"}
  rviz: {package: rviz2, executable: rviz2, layout: quoridor.rviz, when: rviz, on_exit: ignore}

# An argument left empty leaves its parameters to the parameter files.
arguments:
  port: {sets: [driver.port], description: "The Arduino's serial device; found by itself if there is one."}
  protocol: {sets: [driver.protocol], description: "auto, original or framed."}
  camera: {sets: [camera.device], description: "A camera's path or index, a video, or a folder of pictures."}
  level: {sets: [referee.level], description: "beginner, easy, greedy, medium, hard or max."}
  first: {sets: [referee.first], description: "Who starts: blue (the person) or red (the robot)."}
  turn_end: {sets: [referee.turn_end], description: "button, or auto for a still, legal board."}
  hand_guard: {sets: [driver.hand_guard], description: "For a hand during motion: pause, warn or off; by default, the most that the firmware can do."}
  data_dir: {sets: [referee.data_dir, web.data_dir, driver.data_dir], description: "Where the journal, the games and a latched stop are kept."}
  params_file: {description: "Your parameters, laid over config/robot.yaml."}
  namespace: {description: "The namespace of every node."}
  rviz: {default: "false", description: "Start RViz with the robot's layout."}
  web: {default: "true", description: "Serve the players' page."}
  web_port: {type: number, sets: [web.port], description: "The page's port."}
  record: {default: "false", description: "Record a bag."}
  bag: {sets: [recorder.bag], description: "The new folder to record to; a dated one by default."}
  start_camera: {default: "true", description: "false if another driver publishes camera/image_raw."}
  start_solver: {default: "true", description: "false if the solver runs on another computer."}
  use_sim_time: {type: flag, sets: ["*.use_sim_time"], description: "Follow /clock."}
  human: {sets: [table.human], description: "Who plays blue: web, random or greedy."}
  games: {type: number, sets: [table.games], description: "Stop after this many games."}
  seed: {type: number, sets: [table.seed, referee.seed], description: "Fixes both players' choices."}
  fast: {type: flag, sets: [table.fast], description: "Do not wait for motion."}
  machine: {sets: [table.machine], description: "The Arduino: original, framed or emulated."}
  room: {sets: [table.room], description: "How unkind the camera and the light are: steady, ordinary or harsh."}
  faults: {sets: [table.faults], description: "all, or names. Only `quoridor sim` can kill or stall nodes."}
  rate: {type: number, sets: [player.rate], description: "Speed of playback; 1 is real time."}

launches:
  robot:
    nodes: [camera, vision, solver, driver, referee, web, recorder, rviz]
    saved_parameters: true
    arguments:
      port:
      protocol:
      camera:
      level:
      first:
      turn_end:
      hand_guard:
      data_dir:
      params_file: {description: "Your parameters; by default, the file that `quoridor setup` saved."}
      namespace:
      rviz:
      web:
      web_port:
      record:
      bag:
      start_camera:
      start_solver:
      use_sim_time:

  sim:
    nodes: [table, sweep, vision, solver, driver, referee, web, recorder, rviz]
    env: {ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST}
    # These override any parameter file, so a simulation never finds a real port, journal or stop.
    parameters:
      "*.use_sim_time": true
      table.use_sim_time: false
      table.port: "{scratch}/arduino"
      driver.port: "{scratch}/arduino"
      driver.data_dir: "{scratch}/data"
      referee.data_dir: "{scratch}/data"
      web.data_dir: "{scratch}/data"
    arguments:
      human:
      games:
      seed:
      fast:
      machine:
      room:
      faults:
      level:
      first:
      turn_end:
      hand_guard:
      port: {sets: [table.port, driver.port], description: "Where to link the simulated Arduino's pty."}
      data_dir: {description: "Where the journal and games are kept; a temporary folder by default."}
      params_file:
      namespace: {default: sim}
      rviz:
      web:
      web_port:
      record:
      bag:
      start_solver:

  replay:
    nodes: [player, vision, web, rviz]
    env: {ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST}
    saved_parameters: true
    parameters:
      "*.use_sim_time": true
      player.use_sim_time: false
      web.data_dir: "{scratch}/data"
    arguments:
      bag: {required: true, sets: [player.bag], description: "The bag's folder or file."}
      rate:
      params_file:
      namespace: {default: replay}
      rviz:
      web:
      web_port:
