# Public solutions to Frontend Mentor challenges, by other people. Nothing is tuned on these.
# Each is the first that a search gave for its challenge with both designs and plain CSS. `clean` has a design that its
# author did not draw on.
- {name: article, repo: Allanur003/Article-preview-component, commit: 5839ef0ea11f8015d488db8f9db8fea173ef58ed}
- {name: birthday, repo: AgeReapor/Age-Calculator-App, commit: 3a0287e429291b1db2eb4bc5529f49901f20044a}
- {name: apparel, repo: AgnerShimokawa/base-apparel-coming-soon-page, commit: 7e2a58ccac8ac371aa30fe6d1561fca1218ed181}
- {name: price, repo: A-Elmaghraby/Single-price-grid-component, commit: 8292bcac545aa86756cb27b174f792b3018f6a5b}
- {name: advice, repo: Abdech/advice-generator-app-main-advice-generator-app-main-Frontend-Mentor, commit: 7edc53ed9808fdb0d11d226c2765e8f3e4e99599}
- {name: dropdown, repo: Abduols/dropdown-navigation, commit: 9e08e99621090029dfa5fe1131601ea2fbb8d936}
- {name: rating, repo: Akinitune/interactive-rating-component-main, commit: 80362700dcfd05da1f758d65a5d6ebfb4f6ada4a}
- {name: ping, repo: Donlebon/FEM-Ping-Coming-Soon-Page, commit: 16e094dff4718dd90e63a488fe13bca74cdf1bcb}
- {name: profile, repo: JosephAbuchi/fem-photo-card, commit: ddc2fcae5ff1d99e75b7b0c1fdcf3ccc6f443412}
- {name: post, repo: Alexr6667/blog-preview-card, commit: b2bc97ae8b6840ed172077f1edc67c3fb554c06d}
- {name: contact, repo: EmekaPaul500/contact-form-main, commit: 1e4bf87c1d9de8029963d515afc3f68393bdfa33,
   clean: {repo: JavaneseIvankov/contact-form, commit: e9dc13c8a9eb85227e1f363f24769e901b8d50e6}}
- {name: sunnyside, repo: Ahlam-Mohammed/Sunnyside, commit: 91569556263be4ff76828a6dff176cd991ced0f8}
- {name: fylo, repo: Abrahanpiloto/fylo, commit: 90fcbb1d93e05018a6045b49b243e10ed21c38c6,
   clean: {repo: Alihanayd/Fylo-landing-page, commit: 99a7b3a1d480167fee3c0ef4bf1175a4425a280a}}
- {name: manage, repo: AzucenaGrecia/frontend-mentor-manage-landing-page-exercise, commit: 20fab660a01d3e9d9e2cff8e291bb32d1d65bd82,
   clean: {repo: Amulya-25/manage-landing-page, commit: 7fb72e219787b7bb529a73f2960e21bc34f8fe7d}}
- {name: blogr, repo: Baradit/blogr-landing-page-fem, commit: 7d83654fcc5d951991a3ccea01412a7746cf49d8}
