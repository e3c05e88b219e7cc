import 'package:flutter/material.dart';

void main() => runApp(MaterialApp(theme: ThemeData.light(), darkTheme: ThemeData.dark(), home: const Ticket()));

class Ticket extends StatefulWidget {
  const Ticket({super.key});

  @override
  State<Ticket> createState() => _TicketState();
}

class _TicketState extends State<Ticket> {
  final Color ink = const Color(0xFF0F766E);
  int seats = 0;

  @override
  Widget build(BuildContext context) {
    return Scaffold(
      body: Padding(
        padding: const EdgeInsets.fromLTRB(20, 100, 20, 0),
        child: Column(
          crossAxisAlignment: CrossAxisAlignment.start,
          children: [
            Text('Night train', style: TextStyle(fontSize: 28, color: ink)),
            const Text('Leaves at nine'),
            const SizedBox(height: 24),
            SizedBox(
              width: 200,
              height: 48,
              child: FilledButton(
                style: FilledButton.styleFrom(backgroundColor: const Color(0xFF2563EB)),
                onPressed: () => setState(() => seats += 1),
                child: const Text('Book a seat'),
              ),
            ),
            const SizedBox(height: 24),
            const Text('Terms apply'),
          ],
        ),
      ),
    );
  }
}
