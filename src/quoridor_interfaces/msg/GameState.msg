# The game as the referee has it. Latched, and sent on every change and once a second.
string SETTING_UP=setting_up    # Waiting for the pieces to be put in the starting position
string PERSON_TURN=person_turn
string THINKING=thinking        # The robot's turn: choosing a move
string WAITING=waiting          # The robot's turn: waiting for what `needs` names
string MOVING=moving            # The robot's turn: the gantry is at work
string CHECKING=checking        # The robot's turn: confirming its move by camera
string RESTORING=restoring      # The table must be made to match `wanted`
string GAME_OVER=game_over
string TIDYING=tidying          # The gantry is putting pieces back

# What the referee needs from the person.
string NOTHING=nothing
string MOVE=move                # Make a move
string CHOOSE=choose            # Choose red's move, with game/choose_move
string PRESS=press              # Press the button
string FIX_BOARD=fix_board      # Put the pieces right, as `instruction` says
string CLEAR_VIEW=clear_view    # Take hands away, or see to the camera
string TAKE_PIECE=take_piece    # Take the piece from the gripper, then press the button
string SEE_TO_MACHINE=see_to_machine
string ACCEPT_TABLE=accept_table  # Look at the camera's picture, and call workspace/accept

std_msgs/Header header
string game_id            # Changes with each new game
string phase
string needs
string instruction        # For the players, in plain words
string[] marks            # The squares and wall places that the instruction is about
bool press_ends_turn      # False while the turn ends by itself on a still, legal board
bool view_clear           # The latest frame is fresh and still, and shows no hand

string first              # "red" or "blue"
string start              # The position that `moves` start from, as text
string[] moves
string position           # The present position, as text
string to_move            # "red" or "blue"
Board board               # The present position's pawns and walls, with the racks last seen
Board wanted              # The pawns and walls that the table should show now
uint8 red_walls_left
uint8 blue_walls_left
string[] legal_moves      # Of the side to move
string winner             # "red", "blue", "draw", or empty
string ending             # "goal", "resignation", "repetition", "length", or empty

string level
string planned_move       # The robot's move, from when it is chosen until it is confirmed
string hint               # The answer to game/hint, until the person moves
float32 red_win_chance -1.0  # 0 to 1, by the robot's last search; negative if unknown
string record_path        # Where the finished game was saved
