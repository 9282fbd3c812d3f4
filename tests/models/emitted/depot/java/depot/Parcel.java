package depot;

class Parcel {
  private final Size size;

  Parcel(Size size) {
    this.size = size;
  }

  void scrap() {}
}
