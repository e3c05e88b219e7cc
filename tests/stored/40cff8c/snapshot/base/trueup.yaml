agent:
  cmd: 'echo >> "/projects/rounds"; ROUND=$(($(wc -l
    < "/projects/rounds"))); cat > "/projects/prompt-$ROUND"

    perl -pi -e s/DC2626/2563EB/ lib/main.dart

    echo "// more" > lib/extra.dart; touch "/projects/mark";
    sleep 30'
allow:
- lib/**/*.dart
deny:
- lib/data/**
devices:
  phone:
    name: 4B1D5E0A-7C55-4E0B-9D11-3A6F0C2E8A17
platform: ios-sim
serve:
  settle: 0.003
targets:
- color_scheme: dark
  design_ref: design/home.png
  name: home
  text_scale: 1.35
