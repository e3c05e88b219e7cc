# Further published pages (all MIT), downloaded from npm when first needed. Nothing is tuned on these.
- {name: business, npm: startbootstrap-small-business@5.0.6, root: dist, route: /index.html, css: [css/styles.css]}
- {name: features, npm: startbootstrap-heroic-features@5.0.6, root: dist, route: /index.html, css: [css/styles.css]}
- {name: post, npm: startbootstrap-blog-post@5.0.9, root: dist, route: /index.html, css: [css/styles.css]}
- {name: portfolio, npm: startbootstrap-stylish-portfolio@6.0.6, root: dist, route: /index.html, css: [css/styles.css]}
- {name: casual, npm: startbootstrap-business-casual@7.0.9, root: dist, route: /about.html, css: [css/styles.css]}
