export default function App({ Component, pageProps }) {
  return <Component {...pageProps} />
}

App.getInitialProps = async ({ router }) => {
  if (typeof window === 'undefined' && router.route === '/menu') {
    const { readName } = await import('../catalog.js')
    return { pageProps: { name: await readName('menu') } }
  }
  return { pageProps: { theme: 'dark' } }
}
