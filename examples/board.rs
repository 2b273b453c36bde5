//! Prints generations 0 to 4 of a 10 by 10 board whose surroundings are always dead.

use quadlife::GameOfLife;

fn main() {
    let mut board = GameOfLife::default();
    for row in 0..board.rows() {
        for column in 0..board.columns() {
            if (row % 2 == 0 && column % 2 == 0) || row % 3 == 0 {
                board.set_alive(row, column);
            }
        }
    }

    board.print();
    for _ in 0..4 {
        board.step();
        board.print();
    }
}
