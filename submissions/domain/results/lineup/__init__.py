"""How a table is made: its runs are lined up and ranked without any text, and the lines then become rows."""
