rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration: &id001
    nanoseconds: 0
  files:
  - duration: *id001
    message_count: 1
    path: 2026-12-31-141606.mcap
    starting_time: &id002
      nanoseconds_since_epoch: 3856172138
  message_count: 1
  relative_file_paths:
  - 2026-12-31-141606.mcap
  ros_distro: jazzy
  starting_time: *id002
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /camera/image_raw/compressed
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 0
          sec: 0
        depth: 10
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 0
          sec: 0
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 0
          sec: 0
        reliability: reliable
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 0
    topic_metadata:
      name: /board/observation
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 0
          sec: 0
        depth: 10
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 0
          sec: 0
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 0
          sec: 0
        reliability: reliable
      serialization_format: cdr
      type: quoridor_interfaces/msg/BoardObservation
      type_description_hash: RIHS01_9d10c346d5c1ab633e38ed9bf68e4cdd86ad403cd3777f82720ccabc78478d25
  version: 9
