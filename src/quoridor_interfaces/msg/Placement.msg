# Where one piece really stands, in the board's frame, corrected for its height.
string place      # A square, a wall place or a rack slot
string colour     # "red", "blue" or "other"
float32 x_mm      # The middle of its foot
float32 y_mm
float32 sigma_mm  # The standard error of each
float32 lean_mm   # Of a wall: how far its peak stands to the side, towards higher x or y
