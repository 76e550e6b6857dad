# The gantry. Latched, and sent on every change and once a second.
string DISCONNECTED=disconnected  # The port is not open; `message` says why
string CONNECTING=connecting      # Waiting for the firmware's banner, or sending settings
string UNHOMED=unhomed            # Call machine/home once the view is clear
string HOMING=homing
string HOLDING=holding            # Homing waits until the person has taken the held piece
string IDLE=idle                  # At rest, and ready for a goal
string MOVING=moving
string STOPPED=stopped            # By a stop or an alarm; latched until machine/home

string ORIGINAL=original
string FRAMED=framed

std_msgs/Header header
string state
uint16 error_code       # A code of MovePiece's result: why it is DISCONNECTED or STOPPED
string message          # What is wrong and what to do, if anything
string port
string firmware         # ORIGINAL, FRAMED, or empty while unknown
string version

# What this firmware can do.
bool needs_press        # It makes one move per press, and reports no press while armed
bool can_stop
bool can_jog            # machine/jog, machine/servo and machine/home work

bool armed              # A goal would start without a further press

# The gripper in the board's frame; predicted, not measured, on the original firmware.
float32 x_mm
float32 y_mm
uint8 lift              # Servo units, 0 to 180
uint8 gripper
uint8 rotation
int32 x_steps           # From the end switches
int32 y_steps
bool x_switch           # Pressed
bool y_switch
