# What GameState has no field for. Latched, and sent just before the GameState that it belongs to.
string ENGINE=engine
string PERSON=person  # A second person plays red on the table
string PAGE=page      # Someone chooses red's moves with game/choose_move

# Why a game was given up.
string LEFT_ALONE=left_alone
string NEW_GAME=new_game
string PIECES_RESET=pieces_reset

string game_id
string red               # Who chooses red's moves
string red_name          # Empty for no name
string blue_name
string next_name         # Of blue in the next game
bool is_puzzle
bool is_starting         # The camera or the machine has yet to be heard, and is not late
int16 seconds_left -1    # Until a game that is left alone is ended; negative until the warning

# The latest game that ended, until the next has a move. Empty if there is none.
string last_result       # red, blue, draw, abandoned or unfinished
string last_ending       # As GameState's `ending`, or why it was given up
string last_red
string last_red_name
string last_blue_name
string last_record_path
