# Why the driver does not let the gantry start, or go on. Latched, and sent before each status.
string FREE=""
string NO_VERDICT=no_verdict
string OTHER_GUARD=other_guard  # A guard that gives no code objects on workspace/clear
string CURTAIN=curtain
string NOT_SWEPT=not_swept      # A press, or machine/home, starts the sweep
string UNGUARDED=unguarded      # A side is open on an open day, or the curtain cannot work
string STOPPED=stopped          # Only machine/home lifts it
string BUTTON_STOP=button_stop  # A press lifts it too
string FAULT=fault              # Likewise
string STALLED=stalled

std_msgs/Header header
string code     # One of these, or one of Verdict's
string reason   # The same for a person, in English
bool moves_on   # The gantry is moving, and cannot pause for it
bool sweeping   # The gantry is showing itself to the camera
