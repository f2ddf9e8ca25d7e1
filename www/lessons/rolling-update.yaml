title: x
