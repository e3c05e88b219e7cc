name: ticket
dependencies:
  flutter:
    sdk: flutter
