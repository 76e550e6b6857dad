# The guard's verdict on one frame, with a code. While the gantry moves, it is about everything but
# the gantry itself. Treat a code that you do not know as a hand.
string CLEAR=""
string INTRUDER=intruder          # Something that may be a hand. No word overrides it
string OBJECT=object              # Something that no arm leads to. A press makes it part of the table
string CHANGED=changed            # A piece was moved while the gantry was held
string HAND_HIDDEN=hand_hidden    # A hand was last seen going under the gantry
string BLOCKED=blocked            # The gantry may stand over the board, and there is no sweep to tell
string UNSETTLED=unsettled
string UNWATCHED=unwatched        # The gantry moves, and there is no sweep to tell it from a hand
string NOT_ACCEPTED=not_accepted  # Call workspace/accept
string NO_BOARD=no_board
string DARK=dark
string GLARE=glare
string LATE=late
string FROZEN=frozen
string NO_LOOKS=no_looks
string NO_FRAMES=no_frames

std_msgs/Header header  # The frame's stamp. A verdict expires 1.5 s after it
string code
string reason           # The same for a person, in English
bool watches_motion     # The guard knows the gantry's looks
# The share of reaches that the camera would see in time, from the sides robot, person, red and
# blue. Empty while it is not known.
float32[] watched
# What this frame's BoardObservation says of the first of its `doubts`, such as flat_wall. The
# codes are those of quoridor_core.hazards.Flaw. Empty if it has none.
string flaw
