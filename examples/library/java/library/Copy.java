package library;

public class Copy {
  private enum Status {
    AVAILABLE,
    CHECKED_OUT
  }

  final int id;
  private final Book book;
  private final CopyManager manager;
  private Status status = Status.AVAILABLE;

  public Copy(int id, Book book, CopyManager manager) {
    this.id = id;
    this.book = book;
    this.manager = manager;
  }

  void validate() {
    if (status != Status.AVAILABLE) {
      manager.notAvailable();
    } else if (book.kind() == Book.Kind.GENERAL) {
      manager.copyValid();
    } else {
      manager.notForLoan();
    }
  }

  void lend() {
    status = Status.CHECKED_OUT;
  }
}
