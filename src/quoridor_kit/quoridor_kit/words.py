"""What the pages say, in English, French and German. A language model wrote the last two."""

SCALE = (
    "Print at 100%. The ruler must measure 100 mm.",
    "Imprimez à 100 %. La règle doit mesurer 100 mm.",
    "Mit 100 % drucken. Das Lineal muss 100 mm lang sein.",
)
JOIN = (
    "Cut along the dashed lines. Lay the sheets down in order, so that the circles close.",
    "Coupez le long des pointillés. Posez les feuilles dans l'ordre, en fermant les cercles.",
    "An den Strichlinien schneiden. Die Blätter der Reihe nach so legen, dass sich die Kreise "
    "schließen.",
)
STANDING = (
    "Pieces that stand: print on card. Cut solid lines, fold dashed ones, glue the white parts.",
    "Pièces debout : sur bristol. Coupez les traits pleins, pliez les pointillés, collez le blanc.",
    "Stehende Steine: auf Karton. Linien schneiden, Strichlinien falten, weiße Teile verkleben.",
)
FLAT = (
    "Or pieces that lie flat, with no folding. Any red and blue counters of 15 to 22 mm will do.",
    "Ou des pièces à plat, sans pliage. Tout jeton rouge ou bleu de 15 à 22 mm convient.",
    "Oder flache Steine, ohne Falten. Rote und blaue Chips von 15 bis 22 mm gehen auch.",
)
# For each language: two headings, each followed by its paragraphs.
RULES = (
    {
        "The rules": (
            "Blue starts on e9, and red on e1. The first pawn to reach the far row wins.",
            "On your turn, step one square forwards, backwards or sideways, or place one of "
            "your ten walls in a groove, along two squares.",
            "Walls may not overlap or cross, and must leave each pawn a way to its goal.",
            "A pawn that faces the other jumps over it. If a wall or the edge is behind that "
            "pawn, it goes to either side of it instead.",
        ),
        "Playing the robot": (
            "1. Tape the board down flat, from behind or with matt tape. Put the pawns on their "
            "circles, and the walls in their racks.",
            "2. Put a webcam, or a phone with a camera-streaming app, on a stack of books. It "
            "must see the whole print, from no more than 35° off vertical.",
            "3. Run the first command once, and then the second.",
            "4. You are blue. Move, and take your hand away. The robot names its move, and you "
            "make it.",
        ),
    },
    {
        "Les règles": (
            "Bleu part de e9, Rouge de e1. Le premier pion qui atteint la rangée opposée gagne.",
            "À votre tour, avancez, reculez ou décalez-vous d'une case, ou posez un de vos dix "
            "murs dans une rainure, le long de deux cases.",
            "Les murs ne se chevauchent pas, ne se croisent pas, et laissent un passage à "
            "chaque pion.",
            "Un pion face à l'autre saute par-dessus. S'il y a un mur ou le bord derrière, il "
            "se place à côté de lui.",
        ),
        "Jouer contre le robot": (
            "1. Scotchez le plateau bien à plat, par-derrière ou au ruban mat. Posez les pions "
            "sur leurs cercles, et les murs dans leurs réserves.",
            "2. Posez une webcam, ou un téléphone qui diffuse sa caméra, sur une pile de "
            "livres. Il faut voir toute la feuille, à 35° au plus de la verticale.",
            "3. Lancez une fois la première commande, puis la seconde.",
            "4. Vous avez les bleus. Jouez, puis retirez la main. Le robot annonce son coup, et "
            "vous le jouez pour lui.",
        ),
    },
    {
        "Die Regeln": (
            "Blau beginnt auf e9, Rot auf e1. Wer zuerst die gegenüberliegende Reihe erreicht, "
            "gewinnt.",
            "Gehen Sie ein Feld vor, zurück oder zur Seite, oder setzen Sie eine Ihrer zehn "
            "Mauern in eine Rille, entlang zweier Felder.",
            "Mauern dürfen sich nicht überschneiden oder kreuzen und müssen jeder Figur einen "
            "Weg lassen.",
            "Stehen sich die Figuren gegenüber, darf man springen. Ist dahinter eine Mauer oder "
            "der Rand, geht man stattdessen neben die andere Figur.",
        ),
        "Gegen den Roboter spielen": (
            "1. Kleben Sie das Brett flach fest, von hinten oder mit mattem Band. Die Figuren "
            "kommen auf ihre Kreise, die Mauern in ihren Vorrat.",
            "2. Stellen Sie eine Webcam oder ein Handy mit Streaming-App auf einen "
            "Bücherstapel. Das ganze Blatt muss im Bild sein, höchstens 35° aus der "
            "Senkrechten.",
            "3. Führen Sie einmal den ersten Befehl aus, danach den zweiten.",
            "4. Sie spielen Blau. Ziehen Sie, und nehmen Sie die Hand weg. Der Roboter nennt "
            "seinen Zug, und Sie führen ihn aus.",
        ),
    },
)
COMMANDS = ("./quoridor setup --no-gantry", "./quoridor robot")
CREDIT = (
    "Quoridor is a game by Mirko Marchesi, published by Gigamic, who have no connection with "
    "this kit."
)
