package depot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

class Depot {
  private float rate;
  private short reserve;
  private Optional<String> note = Optional.empty();
  private final List<Parcel> parcels = new ArrayList<>();

  float quote(int weight) {
    return rate / 3 * weight;
  }

  int pick() {
    if (reserve <= 3) throw new IllegalStateException("too little is left");
    short picked = 2;
    reserve -= picked;
    return picked;
  }

  Parcel store(Size size) {
    parcels.add(new Parcel(size));
    return parcels.get(parcels.size() - 1);
  }

  void discard(Parcel parcel) {
    parcel.scrap();
    parcels.remove(parcel);
  }
}
